// Samples make a large file hundreds of megabytes of numbers, so simdjson reads it.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <simdjson.h>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/files.hpp>
#include <portolan/bench/results/json.hpp>
#include <portolan/bench/results/json_fields.hpp>

namespace portolan::bench {
namespace {

namespace dom = simdjson::dom;

/// A value that is not what its key calls for. Each level that it passes adds to the path.
struct Misfit {
  std::string problem;
  std::string path;
};

[[noreturn]] void misfit(dom::element json, std::string_view expected) {
  const std::string found = json.is_object()  ? "an object"
                            : json.is_array() ? "a list"
                                              : simdjson::minify(json).substr(0, 40);
  throw Misfit{fmt::format("should be {}, and is {}", expected, found)};
}

template <class T>
T as(dom::element json, std::string_view expected) {
  T value{};
  if (json.get(value) != simdjson::SUCCESS) misfit(json, expected);
  return value;
}

/// Tools that hold every number as a double may write 1024 back as 1024.0 or 1.024e3.
std::optional<std::int64_t> whole_number(dom::element json) {
  if (json.is_int64()) return json.get_int64().value_unsafe();
  const double number = json.is_number() ? json.get_double().value_unsafe() : 0.5;
  if (number != std::floor(number) || std::abs(number) >= 0x1p63) return std::nullopt;
  return static_cast<std::int64_t>(number);
}

void read(dom::element json, bool& value) { value = as<bool>(json, "true or false"); }
void read(dom::element json, double& value) { value = as<double>(json, "a number"); }
void read(dom::element json, std::string& value) { value = as<std::string_view>(json, "text"); }

template <std::signed_integral T>
void read(dom::element json, T& value) {
  const auto number = whole_number(json);
  if (!number || *number < 0 || !std::in_range<T>(*number)) {
    misfit(json, fmt::format("a whole number from 0 to {}", std::numeric_limits<T>::max()));
  }
  value = static_cast<T>(*number);
}

void read(dom::element json, Status& status) {
  for (const Status known : {Status::passed, Status::failed, Status::skipped}) {
    status = known;
    if (as<std::string_view>(json, "text") == to_string(known)) return;
  }
  misfit(json, "passed, failed or skipped");
}

/// Text as it is, and anything else as its JSON.
std::string as_text(dom::element json) {
  return json.is_string() ? std::string{json.get_string().value_unsafe()} : simdjson::minify(json);
}

void read(dom::element json, Value& value) {
  if (json.is_bool()) {
    value = json.get_bool().value_unsafe();
  } else if (json.is_int64()) {
    value = json.get_int64().value_unsafe();
  } else if (json.is_number()) {
    value = json.get_double().value_unsafe();
  } else {
    value = as_text(json);
  }
}

void read(dom::element json, std::map<std::string, std::string>& texts) {
  for (const auto [key, value] : as<dom::object>(json, "an object")) {
    texts.insert_or_assign(std::string{key}, as_text(value));
  }
}

/// JSON has no NaN, so a gap in a list of figures is null.
void read(dom::element json, std::vector<double>& numbers) {
  const auto list = as<dom::array>(json, "a list");
  numbers.reserve(list.size());
  for (const dom::element item : list) {
    numbers.push_back(item.is_null() ? NAN : as<double>(item, "a list of numbers"));
  }
}

void read(dom::element json, std::array<double, 2>& pair) {
  const auto list = as<dom::array>(json, "a list of two numbers");
  if (list.size() != 2) throw Misfit{fmt::format("should hold 2 numbers, not {}", list.size())};
  read(list.at(0).value_unsafe(), pair[0]);
  read(list.at(1).value_unsafe(), pair[1]);
}

/// Walks a type's fields. Keys that it does not know are passed over, and null is an absent key.
struct Reader {
  dom::object json;

  template <class T>
  void required(const char* key, T& value) const {
    if (!optional(key, value)) throw Misfit{"is missing", fmt::format(".{}", key)};
  }
  template <class T>
  bool optional(const char* key, T& value) const;
  template <class T>
  void unless_empty(const char* key, T& value) const {
    optional(key, value);
  }
};

template <Described<Reader> T>
void read(dom::element json, T& value) {
  describe(Reader{as<dom::object>(json, "an object")}, value);
}

void read(dom::element json, Result& result);

template <class T>
void read(dom::element json, std::optional<T>& value) {
  read(json, value.emplace());
}

template <class T>
void read(dom::element json, std::vector<T>& values) {
  const auto list = as<dom::array>(json, "a list");
  values.reserve(list.size());
  try {
    for (const dom::element item : list) read(item, values.emplace_back());
  } catch (Misfit& error) {
    error.path.insert(0, fmt::format("[{}]", values.size() - 1));
    throw;
  }
}

template <class T>
void read_member(std::string_view key, dom::element json, T& value);

template <class T>
void read(dom::element json, std::map<std::string, T, std::less<>>& values) {
  for (const auto [key, value] : as<dom::object>(json, "an object")) {
    if (!value.is_null()) read_member(key, value, values[std::string{key}]);
  }
}

template <class T>
void read_member(std::string_view key, dom::element json, T& value) {
  try {
    read(json, value);
  } catch (Misfit& error) {
    error.path.insert(0, fmt::format(".{}", key));
    throw;
  }
}

template <class T>
bool Reader::optional(const char* key, T& value) const {
  dom::element found;
  if (json[key].get(found) != simdjson::SUCCESS || found.is_null()) return false;
  read_member(key, found, value);
  return true;
}

void read(dom::element json, Result& result) {
  read<Result>(json, result);
  // No axis is fractional, so these are counts that some tool has written as doubles.
  for (auto& [name, value] : result.params) {
    if (!std::holds_alternative<double>(value)) continue;
    if (const auto whole = whole_number(json["params"][name].value())) value = *whole;
  }
  std::erase_if(result.samples, [](double sample) { return std::isnan(sample); });
  if (result.status != Status::passed) {
    result.seconds.reset();
    result.samples.clear();
    result.metrics.clear();
    result.series.clear();
  }
}

std::string why_not_json(std::string_view text, simdjson::error_code error) {
  constexpr std::string_view blanks{" \t\r\n\0", 5};
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return "it is empty";
  const bool is_object = text[first] == '{';
  if (is_object && std::ranges::count(text, '{') > std::ranges::count(text, '}')) {
    return fmt::format("it is cut short, after {} bytes", text.size());
  }
  if (!simdjson::validate_utf8(text.data(), text.size()))
    return "it is not UTF-8 text; unpack it, or save it as UTF-8";
  if (!is_object) return "it is not a Portolan result file: it is not a JSON object";
  return fmt::format("it is not valid JSON: {}", simdjson::error_message(error));
}

/// What `use` makes of the JSON in `text`.
template <class Use>
auto with_json(std::string_view text, const Use& use) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  dom::parser parser;
  dom::element json;
  if (const auto error = parser.parse(text.data(), text.size()).get(json)) {
    throw InputError{"{}", why_not_json(text, error)};
  }
  try {
    return use(json);
  } catch (const Misfit& error) {
    throw InputError{"{} {}", error.path.empty() ? "it" : error.path.substr(1), error.problem};
  }
}

void check_format(dom::element json) {
  dom::element field;
  if (json["format"].get(field) != simdjson::SUCCESS)
    throw InputError{R"(it is not a Portolan result file: it has no "format")"};
  const std::int64_t format = whole_number(field).value_or(0);
  if (format < 1)
    throw InputError{R"(it is not a Portolan result file: its "format" is not a number such as 1)"};
  if (format > result_format) {
    throw InputError{"it has format {}, and this Portolan reads format {}; use a newer Portolan",
                     format, result_format};
  }
}

}  // namespace

Result parse_result(std::string_view text) {
  return with_json(text, [](dom::element json) {
    Result result;
    read(json, result);
    return result;
  });
}

ResultFile parse_result_file(std::string_view text) {
  return with_json(text, [](dom::element json) {
    check_format(json);
    const Reader reader{as<dom::object>(json, "an object")};
    ResultFile file;
    reader.optional("command", file.command);
    reader.optional("complete", file.complete);
    reader.required("machine", file.machine);
    reader.required("results", file.results);
    return file;
  });
}

std::filesystem::path result_path(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) ? path / survey_results : path;
}

ResultFile load_result_file(const std::filesystem::path& path) {
  const std::string text = read_file(path, simdjson::SIMDJSON_MAXSIZE_BYTES);
  try {
    return parse_result_file(text);
  } catch (const InputError& error) {
    throw InputError{"cannot read {}: {}", path.string(), error.what()};
  }
}

}  // namespace portolan::bench
