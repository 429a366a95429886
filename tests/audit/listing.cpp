#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <stdexcept>
#include <string_view>

#include <cxxabi.h>

#include "listing.hpp"

namespace portolan::test {
namespace {

using Words = std::vector<std::string>;

struct Instruction {
  bool load = false;
  bool store = false;
  bool multiply = false;
  std::string jumps_to;
  Words reads;
  Words writes;
};

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

Words split(std::string_view text, std::string_view separators) {
  Words words;
  for (auto at = text.find_first_not_of(separators); at != text.npos;) {
    const auto end = text.find_first_of(separators, at);
    words.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return words;
}

/// AT&T syntax: the last operand is written.
Instruction read_x86(const std::string& line, const std::string& vector_register) {
  const Words words = split(line, " \t,");
  const std::string& name = words.front();
  if (name.starts_with('j')) return {.jumps_to = words.back()};
  const bool wide = has(line, vector_register);
  const bool fused = name.starts_with("vfmadd") || name.starts_with("vfnmadd");
  const bool stack =
      has(line, "(%rsp") || has(line, "(%rip") || (has(line, "(%rbp)") && has(line, "-"));
  const bool memory =
      wide && has(line, "(") && !stack && !has(line, "broadcast") && !has(line, "{1to");
  const bool store = memory && words.back().ends_with(')');
  Instruction instruction{.load = memory && !store,
                          .store = store,
                          .multiply = wide && (fused || name.starts_with("vpmul"))};
  for (const std::string& word : words) {
    if (word.starts_with('%') && has(word, "mm")) instruction.reads.push_back(word.substr(4));
  }
  if (has(words.back(), "mm") && !instruction.reads.empty()) {
    instruction.writes = {instruction.reads.back()};
    if (!fused) instruction.reads.pop_back();
  }
  return instruction;
}

/// The first operand is written.
Instruction read_ptx(const std::string& line) {
  Words words = split(line, " \t,;{}");
  if (!words.empty() && words.front().starts_with('@')) words.erase(words.begin());
  if (words.size() < 2) return {};
  const std::string& name = words.front();
  if (name.starts_with("bra")) return {.jumps_to = words.back()};
  const bool wide =
      (has(name, ".v2.") && name.ends_with("64")) || (has(name, ".v4.") && name.ends_with("32"));
  const bool global = wide && !has(name, ".local") && !has(name, ".param") && !has(name, ".const");
  return {.load = (global && name.starts_with("ld.")) || name.starts_with("cp.async.c"),
          .store = global && name.starts_with("st."),
          .multiply = name.starts_with("fma.") || name.starts_with("mul.lo.") ||
                      name.starts_with("mad.lo."),
          .reads = {words.begin() + 2, words.end()},
          .writes = {words[1]}};
}

Loop count(std::span<const Instruction> body) {
  Loop loop;
  std::set<std::string> products;  // registers that depend on a multiply of this trip
  for (const Instruction& instruction : body) {
    const bool waits = std::ranges::any_of(
        instruction.reads, [&](const std::string& name) { return products.contains(name); });
    loop.loads += instruction.load ? 1 : 0;
    loop.stores += instruction.store ? 1 : 0;
    loop.multiplies += instruction.multiply ? 1 : 0;
    loop.chains += instruction.multiply && !waits ? 1 : 0;
    for (const std::string& name : instruction.writes) {
      products.erase(name);
      if (waits || instruction.multiply) products.insert(name);
    }
  }
  return loop;
}

/// The name of the function that starts on this line, or nothing.
std::string function_at(const std::string& line) {
  const bool starts = (line.starts_with("_Z") && has(line, ":")) ||
                      (line.starts_with('.') && (has(line, ".entry ") || has(line, ".func ")));
  const auto at = line.find("_Z");
  if (!starts || at == std::string::npos) return {};
  const std::string symbol = line.substr(at, line.find_first_of(".:(", at) - at);
  // The runtime's demangler refuses long symbols, which keep their mangled form.
  const std::unique_ptr<char, void (*)(void*)> name{
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free};
  return name ? name.get() : symbol;
}

}  // namespace

Listing::Listing(const std::filesystem::path& file, const std::string& vector_register) {
  std::ifstream text{file};
  if (!text) throw std::runtime_error{"cannot read " + file.string()};
  const bool ptx = file.extension() == ".ptx";
  std::vector<Instruction> code;
  std::map<std::string, std::size_t> labels;
  std::size_t last_loop_start = 0;
  std::size_t last_storing_loop_start = 0;
  for (std::string line; std::getline(text, line);) {
    const auto first = line.find_first_not_of(" \t");
    if (first == std::string::npos) continue;
    if (std::string name = function_at(line); !name.empty()) {
      functions_.push_back({std::move(name)});
      labels.clear();
    } else if (first == 0 && has(line, ":")) {
      labels[line.substr(0, line.find(':'))] = code.size();
    } else if (!functions_.empty() && line[first] != '.' && line[first] != '#') {
      code.push_back(ptx ? read_ptx(line) : read_x86(line, vector_register));
      // A label that is known by now lies behind, so a jump to it closes a loop.
      const auto start = labels.find(code.back().jumps_to);
      if (start == labels.end()) continue;
      Loop loop = count(std::span{code}.subspan(start->second));
      loop.innermost = last_loop_start <= start->second;
      loop.inner_loop_stores = last_storing_loop_start > start->second;
      functions_.back().loops.push_back(loop);
      last_loop_start = std::max(last_loop_start, start->second);
      if (loop.stores > 0)
        last_storing_loop_start = std::max(last_storing_loop_start, start->second);
    }
  }
}

std::vector<Loop> Listing::loops(const std::vector<std::string>& parts) const {
  std::vector<Loop> found;
  bool exists = false;
  for (const Function& function : functions_) {
    if (std::ranges::all_of(parts,
                            [&](const std::string& part) { return has(function.name, part); })) {
      exists = true;
      found.insert(found.end(), function.loops.begin(), function.loops.end());
    }
  }
  if (!exists) throw std::runtime_error{"no function is named like " + parts.front()};
  return found;
}

}  // namespace portolan::test
