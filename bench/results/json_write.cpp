#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <portolan/bench/results/json.hpp>
#include <portolan/bench/results/json_fields.hpp>

using Json = nlohmann::ordered_json;

template <>
struct nlohmann::adl_serializer<portolan::bench::Value> {
  static void to_json(Json& json, const portolan::bench::Value& value) {
    std::visit([&](const auto& held) { json = held; }, value);
  }
};

namespace portolan::bench {
namespace {

struct Writer {
  Json& json;

  template <class T>
  void required(const char* key, const T& value) {
    json[key] = value;
  }
  template <class T>
  void optional(const char* key, const std::optional<T>& value) {
    if (value) json[key] = *value;
  }
  template <class T>
  void optional(const char* key, const T& value) {
    json[key] = value;
  }
  template <class T>
  void unless_empty(const char* key, const T& value) {
    if (!value.empty()) json[key] = value;
  }
};

/// Bytes that are not UTF-8, in a host name say, must not cost a run its results.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

// nlohmann/json finds these two by argument-dependent lookup.
template <Described<Writer> T>
static void to_json(Json& json, const T& value) {
  json = Json::object();
  describe(Writer{json}, value);
}

static void to_json(Json& json, Status status) { json = to_string(status); }

std::string to_json(const Result& result) { return dump(result); }

std::string to_json(const ResultFile& file) {
  std::string text = fmt::format(
      "{{\"format\": {},\n\"complete\": {},\n\"command\": {},\n\"machine\": {},\n\"results\": [",
      result_format, file.complete, dump(file.command), dump(file.machine, 1));
  const char* separator = "\n";
  for (const Result& result : file.results) {
    text += std::exchange(separator, ",\n") + to_json(result);
  }
  return text += result_file_end;
}

}  // namespace portolan::bench
