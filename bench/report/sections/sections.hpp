#pragma once
// The report's sections. One that finds no results of its kind holds nothing.

#include <portolan/bench/report/page/page.hpp>
#include <portolan/bench/report/portability.hpp>
#include <portolan/bench/report/source.hpp>

namespace portolan::bench::report {

Section roofline_section(Sources sources);
Section memory_section(Sources sources);
Section portability_section(const Portability& study);
Section halo_section(Sources sources);
Section collectives_section(Sources sources);
Section one_sided_section(Sources sources);
Section links_section(Sources sources);
Section results_section(Sources sources);
Section machine_section(Sources sources);

/// One finding if two or more platforms have roofs and a kernel in common.
std::vector<Finding> portability_findings(const Portability& study);

/// The findings and all the sections.
Page make_page(Sources sources);

}  // namespace portolan::bench::report
