#include <portolan/bench/results/words.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace portolan::bench {

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i == most) return fmt::format("{} and {} more", text, items.size() - most);
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return text;
}

std::string spelled(const Fields& fields) {
  return fields.empty() ? "" : label("", fields).substr(1);
}

std::string percent(double share) {
  return fmt::format("{:.{}f}%", 100 * share, share != 0 && std::abs(share) < 0.0995 ? 1 : 0);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text;
}

}  // namespace portolan::bench
