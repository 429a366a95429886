#include <portolan/comm/schedule/json/json.hpp>

#include <algorithm>
#include <climits>
#include <initializer_list>

#include <nlohmann/json.hpp>

#include <portolan/comm/schedule/check.hpp>

namespace portolan::comm {
namespace {

using Json = nlohmann::json;

constexpr int format = 1;
constexpr std::array all_buffers{BufferKind::input, BufferKind::output, BufferKind::scratch};

std::string quoted_name(std::string_view name) { return Json(name).dump(); }

std::string text_of(const Chunk& chunk) {
  return R"({"rank": )" + std::to_string(chunk.rank) + R"(, "buffer": )" +
         quoted_name(name_of(chunk.buffer)) + R"(, "index": )" + std::to_string(chunk.index) + '}';
}

std::string text_of(const StepId& step) {
  return R"({"rank": )" + std::to_string(step.rank) + R"(, "step": )" + std::to_string(step.step) +
         '}';
}

template <class Items, class Text>
std::string joined(const Items& items, std::string_view separator, Text text) {
  std::string all;
  for (const auto& item : items) (all += all.empty() ? "" : separator) += text(item);
  return all;
}

std::string text_of(const Step& step) {
  const auto text = [](const auto& item) { return text_of(item); };
  return R"({"waits": [)" + joined(step.waits, ", ", text) + R"(], "sources": [)" +
         joined(step.sources, ", ", text) + R"(], "target": )" + text_of(step.target) + '}';
}

/// An object with known keys. A mistyped one must not pass for one that was left out.
class Object {
 public:
  Object(const Json& json, std::string what, std::initializer_list<std::string_view> keys)
      : json_{&json}, what_{std::move(what)} {
    if (!json.is_object()) throw ScheduleError{what_ + " must be an object"};
    for (const auto& item : json.items()) {
      if (std::ranges::find(keys, item.key()) != keys.end()) continue;
      throw ScheduleError{what_ + " has the unknown key " + quoted_name(item.key()) +
                          "; it takes " + joined(keys, ", ", quoted_name)};
    }
  }

  [[nodiscard]] bool has(const char* key) const { return json_->contains(key); }

  [[nodiscard]] const Json& at(const char* key) const {
    if (!has(key)) throw ScheduleError{what_ + " lacks " + quoted_name(key)};
    return json_->at(key);
  }

  [[nodiscard]] int number(const char* key) const {
    const Json& value = at(key);
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number > INT_MAX || number != static_cast<int>(number)) {
      refuse(key, "a whole number from 0 to " + std::to_string(INT_MAX));
    }
    return static_cast<int>(number);
  }

  [[nodiscard]] const Json& list(const char* key) const {
    if (!at(key).is_array()) refuse(key, "a list");
    return at(key);
  }

  template <class Values>
  [[nodiscard]] auto one_of(const char* key, const Values& values) const {
    for (const auto value : values) {
      if (at(key) == name_of(value)) return value;
    }
    refuse(key, "one of " + joined(values, ", ", [](auto v) { return quoted_name(name_of(v)); }));
  }

 private:
  [[noreturn]] void refuse(const char* key, const std::string& expected) const {
    throw ScheduleError{quoted_name(key) + " of " + what_ + " must be " + expected};
  }

  const Json* json_;
  std::string what_;
};

Chunk read_chunk(const Json& json, const char* what) {
  const Object chunk{json, what, {"rank", "buffer", "index"}};
  return {chunk.number("rank"), chunk.one_of("buffer", all_buffers), chunk.number("index")};
}

Step read_step(const Json& json, StepId at) {
  try {
    const Object object{json, "the step", {"waits", "sources", "target"}};
    Step step{.target = read_chunk(object.at("target"), "the target")};
    for (const Json& source : object.list("sources")) {
      step.sources.push_back(read_chunk(source, "a source"));
    }
    if (!object.has("waits")) return step;
    for (const Json& item : object.list("waits")) {
      const Object wait{item, "a wait", {"rank", "step"}};
      step.waits.push_back({wait.number("rank"), wait.number("step")});
    }
    return step;
  } catch (const ScheduleError& error) {
    throw ScheduleError{at, error.what()};
  }
}

Json parse(std::string_view text) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) {
    throw ScheduleError{"this is not UTF-8 text, and may be UTF-16; save it as UTF-8"};
  }
  try {
    return Json::parse(text, nullptr, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw ScheduleError{"this is not JSON:" + std::string{message.substr(message.find(']') + 1)}};
  }
}

}  // namespace

std::string to_json(const Schedule& schedule) {
  const auto table = [](const std::vector<Step>& steps) {
    return '[' + joined(steps, ",\n   ", [](const Step& step) { return text_of(step); }) + ']';
  };
  return R"({"format": )" + std::to_string(format) + R"(, "collective": )" +
         quoted_name(name_of(schedule.collective)) + R"(, "root": )" +
         std::to_string(schedule.root) + R"(, "pieces": )" + std::to_string(schedule.pieces) +
         ",\n \"steps\": [\n  " + joined(schedule.steps, ",\n  ", table) + "\n ]}\n";
}

Schedule schedule_from_json(std::string_view text) {
  const Json json = parse(text);
  const Object file{json, "the schedule", {"format", "collective", "root", "pieces", "steps"}};
  if (const int found = file.number("format"); found != format) {
    throw ScheduleError{"the schedule has format " + std::to_string(found) +
                        ", and this version reads format " + std::to_string(format)};
  }
  Schedule schedule{.collective = file.one_of("collective", all_collectives),
                    .root = file.has("root") ? file.number("root") : 0,
                    .pieces = file.has("pieces") ? file.number("pieces") : 1};
  for (const Json& table : file.list("steps")) {
    const int rank = schedule.ranks();
    if (!table.is_array()) {
      throw ScheduleError{"the steps of rank " + std::to_string(rank) + " must be a list"};
    }
    auto& steps = schedule.steps.emplace_back();
    for (const Json& step : table) {
      steps.push_back(read_step(step, {rank, static_cast<int>(steps.size())}));
    }
  }
  check(schedule);
  return schedule;
}

}  // namespace portolan::comm
