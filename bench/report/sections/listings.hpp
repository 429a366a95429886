#pragma once

#include <string>

#include <portolan/bench/report/page/page.hpp>
#include <portolan/bench/report/source.hpp>

namespace portolan::bench::report {

/// A searchable table of the results that `takes` accepts, with failures first.
Listing result_listing(Sources sources, std::string title, const Filter& takes);

}  // namespace portolan::bench::report
