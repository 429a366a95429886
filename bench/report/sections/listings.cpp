#include <portolan/bench/report/sections/listings.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <portolan/bench/report/gain.hpp>
#include <portolan/bench/report/reading.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

std::string remark(const Result& result) {
  if (result.status != Status::passed) {
    return fmt::format("{}: {}", to_string(result.status), result.reason);
  }
  std::string text = is_noisy(result) ? "passed, noisy" : "passed";
  if (const auto span = field<std::string>(result.details, "span")) text += "; times " + *span;
  if (const auto choice = choice_of(result); !choice.empty()) text += "; picked " + choice;
  return text;
}

Row row_of(const Result& result) {
  const std::string time = result.seconds ? readable_seconds(result.seconds->median) : "";
  const auto figure = headline(result);
  return {{result.benchmark, spelled(result.params),
           result.node.empty() ? counted(result.ranks, "rank") : result.node, time,
           result.seconds ? percent(result.seconds->uncertainty()) : "",
           figure && figure->text() != time ? figure->text() : "", remark(result)},
          result.status == Status::failed};
}

}  // namespace

Listing result_listing(Sources sources, std::string title, const Filter& takes) {
  using enum Column::Kind;
  Listing listing{.title = std::move(title),
                  .caption =
                      "Search for a name, a setting such as bytes=8, or failed, skipped or "
                      "noisy.",
                  .searchable = true,
                  .columns = {{"Benchmark", name},
                              {"Settings"},
                              {"Where", number},
                              {"Time", number},
                              {"±", number},
                              {"Figure", number},
                              {"Check"}}};
  if (sources.size() > 1) listing.columns.push_back({"Machine"});
  for (const Source& source : sources) {
    for (const Result& result : source.file.results) {
      if (!takes(result)) continue;
      Row& row = listing.rows.emplace_back(row_of(result));
      if (sources.size() > 1) row.cells.push_back(source.name);
    }
  }
  std::ranges::stable_partition(listing.rows, &Row::flagged);
  return listing;
}

}  // namespace portolan::bench::report
