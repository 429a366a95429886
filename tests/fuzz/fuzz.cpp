// libFuzzer's side of the targets: fuzz --target=NAME [OPTION...] CORPUS_FOLDER

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <span>

#include <portolan/tests/fuzz/target.hpp>

namespace {

using portolan::fuzz::Target;

const Target* chosen = nullptr;

void plant_seeds(const std::filesystem::path& corpus) {
  int count = 0;
  for (const std::string& seed : chosen->seeds()) {
    std::ofstream{corpus / ("seed-" + std::to_string(++count)), std::ios::binary} << seed;
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::span words{*argv, *argv + *argc};
  for (const Target* target : portolan::fuzz::targets) {
    if (std::ranges::count(words, std::string{"--target="} + target->name) > 0) chosen = target;
  }
  if (chosen == nullptr) {
    std::cerr << "error: give --target=NAME, one of:";
    for (const Target* target : portolan::fuzz::targets) std::cerr << ' ' << target->name;
    std::cerr << '\n';
    std::exit(2);
  }
  if (std::filesystem::is_directory(words.back())) plant_seeds(words.back());
  return 0;
}

/// Changes of single bytes seldom leave JSON whole, so half of the changes are ours.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                    unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, most);
  std::string text{data, data + size};
  std::mt19937 random{seed};
  portolan::fuzz::mutate(text, random);
  return text.copy(reinterpret_cast<char*>(data), most);
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->check({reinterpret_cast<const char*>(data), size});
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
