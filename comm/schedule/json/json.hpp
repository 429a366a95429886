#pragma once
// Schedules as text. docs/schedules.md describes the format. Link portolan::schedule_json.

#include <string>
#include <string_view>

#include <portolan/comm/schedule/schedule.hpp>

namespace portolan::comm {

/// With a line for each step.
std::string to_json(const Schedule& schedule);

/// Throws ScheduleError, with the step at fault, unless the text is a schedule that passes check().
Schedule schedule_from_json(std::string_view text);

}  // namespace portolan::comm
