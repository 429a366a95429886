#include <portolan/bench/collective/nccl_table.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace portolan::bench {
namespace {

constexpr std::string_view keys = "{:>12}  {:>12}  {:>8}  {:>6}  {:>6}";
constexpr std::string_view figures_of_one = "  {:>7}  {:>6}  {:>6}  {:>6}";

std::string heading(std::string line, const std::string& figures) {
  line.front() = '#';
  return line + figures + figures + '\n';
}

template <class Table, class Value>
std::string_view name_in(const Table& table, Value value) {
  return std::ranges::find(table, value, &Table::value_type::value)->name;
}

}  // namespace

std::string NcclTable::header() {
  return fmt::format("#{:>75}{:>31}\n", "out-of-place", "in-place") +
         heading(fmt::format(keys, "size", "count", "type", "redop", "root"),
                 fmt::format(figures_of_one, "time", "algbw", "busbw", "#wrong")) +
         heading(fmt::format(keys, "(B)", "(elements)", "", "", ""),
                 fmt::format(figures_of_one, "(us)", "(GB/s)", "(GB/s)", ""));
}

std::string NcclTable::add(const CollectiveCase& what, const std::array<NcclFigures, 2>& figures) {
  const std::size_t bytes = what.block_bytes() * what.blocks(ranks_);
  std::string line =
      fmt::format(keys, bytes, what.count, name_in(type_names, what.arithmetic.number),
                  reduces(what.collective) ? name_in(op_names, what.arithmetic.reduction) : "none",
                  has_root(what.collective) ? what.root : -1);
  for (const auto& [seconds, wrong] : figures) {
    const double micros = seconds * 1e6;
    const double algorithm = seconds > 0 ? static_cast<double>(bytes) / seconds / 1e9 : 0;
    const double bus = algorithm * what.bus_factor(ranks_);
    const int decimals = int{micros < 100} + int{micros < 10000};
    line += fmt::format(figures_of_one, fmt::format("{:.{}f}", micros, decimals),
                        fmt::format("{:.2f}", algorithm), fmt::format("{:.2f}", bus),
                        wrong ? std::to_string(*wrong) : "N/A");
    wrong_ += wrong.value_or(0);
    bus_total_ += bus;
    ++bus_count_;
  }
  return line + '\n';
}

std::string NcclTable::footer() const {
  return fmt::format("# Out of bounds values : {} {}\n# Avg bus bandwidth    : {:g}\n#\n", wrong_,
                     wrong_ == 0 ? "OK" : "FAILED", bus_total_ / std::max(bus_count_, 1));
}

}  // namespace portolan::bench
