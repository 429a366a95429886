#pragma once
// Finds the loops in x86-64 assembly or PTX, and counts the full-width work in them.

#include <filesystem>
#include <string>
#include <vector>

namespace portolan::test {

/// One trip through a loop, and through any inside it. Loads and stores count if they are a whole
/// pack wide and not of the stack. So does a CPU's arithmetic; a GPU's is scalar.
struct Loop {
  int loads = 0;
  int stores = 0;
  int multiplies = 0;  ///< fused multiply-adds, or multiplications of integers
  int chains = 0;      ///< the multiplies that wait for no earlier one in the same trip
  bool innermost = true;
  bool inner_loop_stores = false;
};

class Listing {
 public:
  /// `vector_register` is the name of the widest, such as "%ymm". It is ignored for a .ptx file.
  Listing(const std::filesystem::path& file, const std::string& vector_register);

  /// The loops of the functions whose demangled names hold all of `parts`.
  [[nodiscard]] std::vector<Loop> loops(const std::vector<std::string>& parts) const;

 private:
  struct Function {
    std::string name;
    std::vector<Loop> loops;
  };
  std::vector<Function> functions_;
};

}  // namespace portolan::test
