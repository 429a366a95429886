#pragma once

#include <string>
#include <vector>

namespace portolan::bench {

/// Plain text in aligned columns, two spaces apart. Rows may differ in length.
class Table {
 public:
  /// A letter for each column: 'l' or 'r'. Columns beyond the letters align left.
  explicit Table(std::string alignment = {}) : alignment_{std::move(alignment)} {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

  /// Each row as a line that starts with `indent`.
  [[nodiscard]] std::string text(const std::string& indent = {}) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace portolan::bench
