#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace portolan::bench {

enum class ExitStatus { good = 0, failed = 1, bad_input = 2 };

/// Bad usage or input. The program prints the message and exits with ExitStatus::bad_input.
class InputError : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit InputError(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error{fmt::format(format, std::forward<Arguments>(arguments)...)} {}
};

}  // namespace portolan::bench
