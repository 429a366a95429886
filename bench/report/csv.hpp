#pragma once
// Tables for other tools, as RFC 4180 CSV. Text that a spreadsheet would run as a formula gets a
// leading apostrophe. docs/report.md describes the columns.

#include <string>

#include <portolan/bench/report/source.hpp>

namespace portolan::bench::report {

/// A row for each metric of each result, and a column for each parameter.
std::string tidy_csv(Sources sources);

/// The input of Intel's P3 Analysis Library.
std::string p3_csv(Sources sources);

}  // namespace portolan::bench::report
