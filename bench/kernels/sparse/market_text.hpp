#pragma once
// CHOLMOD reads what it can of a line and guesses the rest: "1,5" is 1, "1D3" is 1, an index of 0
// shifts the whole matrix, and surplus entries are dropped. So it only gets text that has passed
// this.

#include <string>

#include <portolan/bench/kernels/sparse/matrix.hpp>

namespace portolan::bench::sparse {

/// Throws InputError, naming the line and the cause, unless `text` is a real sparse matrix in
/// Matrix Market form. Removes its byte-order mark and blanks its comments.
Shape vet_market_text(std::string& text);

}  // namespace portolan::bench::sparse
