#include <array>

#include <nlohmann/json.hpp>

#include <portolan/bench/report/page/page.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {

/// page.html with its style and scripts, which the build generates.
extern const char page_template[];

/// Single precision is plenty to draw with, and halves the size of the page.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;

// nlohmann/json finds all these by argument-dependent lookup.
#define PORTOLAN_FIELD(name) json[#name] = value.name;
#define PORTOLAN_FIELDS(Type, ...)                                         \
  static void to_json(Json& json, const Type& value) {                     \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(PORTOLAN_FIELD, __VA_ARGS__)) \
  }
#define PORTOLAN_NAMES(Type, ...)                                       \
  static void to_json(Json& json, Type value) {                         \
    json = std::array{__VA_ARGS__}.at(static_cast<std::size_t>(value)); \
  }

PORTOLAN_NAMES(Axis::Scale, "share", "count", "log2", "log10")
PORTOLAN_NAMES(Trace::Mark, "curve", "guide", "dots", "roof", "envelope")
PORTOLAN_NAMES(Column::Kind, "name", "text", "number", "score", "code")
PORTOLAN_NAMES(Finding::Tone, "plain", "warning")

static void to_json(Json& json, const Point& point) {
  json = {{"x", point.x}, {"y", point.y}, {"low", point.low}, {"high", point.high}};
  if (!point.note.empty()) json["note"] = point.note;
  if (!point.tag.empty()) json["tag"] = point.tag;
}

PORTOLAN_FIELDS(Axis, title, unit, scale)
PORTOLAN_FIELDS(Trace, series, group, mark, points)
PORTOLAN_FIELDS(Zone, label, from, to)
PORTOLAN_FIELDS(Matrix, axis, size, values, low_is_slow)
PORTOLAN_FIELDS(Plot, label, x, y, traces, zones, matrix)
PORTOLAN_FIELDS(Figure, title, caption, wide, plots)
PORTOLAN_FIELDS(Column, title, kind)
PORTOLAN_FIELDS(Row, cells, flagged)
PORTOLAN_FIELDS(Listing, title, caption, searchable, columns, rows)
PORTOLAN_FIELDS(Section, id, title, intro, figures, listings)
PORTOLAN_FIELDS(Finding, section, topic, figure, text, tone)
PORTOLAN_FIELDS(Summary, title, findings)
PORTOLAN_FIELDS(Page, title, subtitle, summaries, sections)

std::string to_html(Page page) {
  for (Section& section : page.sections) {
    std::erase_if(section.figures, [](const Figure& figure) { return figure.plots.empty(); });
    std::erase_if(section.listings, [](const Listing& listing) { return listing.rows.empty(); });
  }
  std::erase_if(page.sections, [](const Section& section) {
    return section.figures.empty() && section.listings.empty();
  });
  // With no '<' in it, no text from a file can end the script element or open a comment there.
  const std::string data =
      replace_all(Json(page).dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
  return replace_all(page_template, "{{page}}", data);
}

}  // namespace portolan::bench::report
