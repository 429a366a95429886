#include <portolan/bench/results/json.hpp>

#include <nlohmann/json.hpp>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/files.hpp>

using Json = nlohmann::json;

template <>
struct nlohmann::adl_serializer<portolan::bench::Value> {
  static void to_json(Json& json, const portolan::bench::Value& value) {
    std::visit([&](const auto& held) { json = held; }, value);
  }
  static void from_json(const Json& json, portolan::bench::Value& value) {
    if (json.is_boolean()) {
      value = json.get<bool>();
    } else if (json.is_number_integer()) {
      value = json.get<std::int64_t>();
    } else if (json.is_number()) {
      value = json.get<double>();
    } else {
      value = json.is_string() ? json.get<std::string>() : json.dump();
    }
  }
};

namespace portolan::bench {
namespace {

// Each type lists its fields once, in `describe`, and a Writer or a Reader walks that list.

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

struct Reader {
  const Json& json;

  template <class T>
  void required(const char* key, T& value) {
    if (!json.contains(key)) throw InputError{"\"{}\" is missing", key};
    optional(key, value);
  }
  template <class T>
  void optional(const char* key, std::optional<T>& value) {
    if (json.contains(key) && !json[key].is_null()) optional(key, value.emplace());
  }
  template <class T>
  void optional(const char* key, T& value) {
    const auto found = json.find(key);
    try {
      if (found != json.end()) found->get_to(value);
    } catch (const std::exception& error) {
      throw InputError{"in \"{}\": {}", key, error.what()};
    }
  }
  template <class T>
  void unless_empty(const char* key, T& value) {
    optional(key, value);
  }
};

template <class T, class U>
concept Is = std::same_as<std::remove_const_t<T>, U>;

void describe(auto io, Is<Cache> auto& cache) {
  io.required("level", cache.level);
  io.required("bytes", cache.bytes);
  io.optional("count", cache.count);
  io.optional("line_bytes", cache.line_bytes);
}

void describe(auto io, Is<Peaks> auto& peaks) {
  io.optional("bandwidth", peaks.bandwidth);
  io.optional("fp64", peaks.fp64);
  io.optional("fp32", peaks.fp32);
}

void describe(auto io, Is<Processor> auto& processor) {
  io.optional("name", processor.name);
  io.optional("cores", processor.cores);
  io.optional("clock_hz", processor.clock_hz);
  io.optional("memory_clock_hz", processor.memory_clock_hz);
  io.optional("memory_bytes", processor.memory_bytes);
  io.optional("free_bytes", processor.free_bytes);
  io.optional("caches", processor.caches);
  io.optional("peaks", processor.peaks);
}

void describe(auto io, Is<Binding> auto& binding) {
  io.optional("ranks", binding.ranks);
  io.optional("rank", binding.rank);
  io.optional("host", binding.host);
  io.optional("cpus", binding.cpus);
  io.optional("threads", binding.threads);
  io.optional("gpu", binding.gpu);
}

void describe(auto io, Is<Machine> auto& machine) {
  io.optional("host", machine.host);
  io.optional("date", machine.date);
  io.optional("backend", machine.backend);
  io.optional("cpu", machine.cpu);
  io.optional("gpu", machine.gpu);
  io.optional("system", machine.system);
  io.optional("software", machine.software);
  io.optional("environment", machine.environment);
  io.optional("bindings", machine.bindings);
}

void describe(auto io, Is<Timing> auto& timing) {
  io.required("median", timing.median);
  io.required("min", timing.min);
  io.required("ci95", timing.ci95);
}

void describe(auto io, Is<Metric> auto& metric) {
  io.required("value", metric.value);
  io.required("unit", metric.unit);
}

void describe(auto io, Is<Series> auto& series) {
  io.required("values", series.values);
  io.required("unit", series.unit);
}

void describe(auto io, Is<Result> auto& result) {
  io.required("benchmark", result.benchmark);
  io.optional("params", result.params);
  io.required("status", result.status);
  io.unless_empty("reason", result.reason);
  io.unless_empty("node", result.node);
  io.optional("ranks", result.ranks);
  io.optional("seconds", result.seconds);
  io.optional("samples", result.samples);
  io.optional("metrics", result.metrics);
  io.unless_empty("series", result.series);
  io.unless_empty("details", result.details);
}

template <class T>
concept Described = requires(Reader reader, T value) { describe(reader, value); };

/// Bytes that are not UTF-8, in a host name say, must not cost a run its results.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

// nlohmann/json finds these four by argument-dependent lookup.
template <Described T>
static void to_json(Json& json, const T& value) {
  json = Json::object();
  describe(Writer{json}, value);
}

template <Described T>
static void from_json(const Json& json, T& value) {
  if (!json.is_object()) throw InputError{"expected an object, found {}", json.type_name()};
  describe(Reader{json}, value);
}

static void to_json(Json& json, Status status) { json = to_string(status); }

static void from_json(const Json& json, Status& status) {
  for (const Status known : {Status::passed, Status::failed, Status::skipped}) {
    status = known;
    if (json.get_ref<const std::string&>() == to_string(known)) return;
  }
  throw InputError{"{} is not passed, failed or skipped", dump(json)};
}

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

Result parse_result(std::string_view text) { return Json::parse(text).get<Result>(); }

ResultFile parse_result_file(std::string_view text) {
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    throw InputError{"it is cut short or is not JSON: {}", error.what()};
  }
  if (!json.contains("format") || !json["format"].is_number() || !json.contains("results")) {
    throw InputError{R"(it is not a Portolan result file: it has no "format" number or "results")"};
  }
  if (json["format"] != result_format) {
    throw InputError{"it has format {}, and this Portolan reads format {}; use a newer Portolan",
                     dump(json["format"]), result_format};
  }
  ResultFile file;
  Reader reader{json};
  reader.optional("command", file.command);
  reader.optional("complete", file.complete);
  reader.required("machine", file.machine);
  reader.required("results", file.results);
  return file;
}

ResultFile load_result_file(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  try {
    return parse_result_file(text);
  } catch (const InputError& error) {
    throw InputError{"cannot read {}: {}", path.string(), error.what()};
  }
}

}  // namespace portolan::bench
