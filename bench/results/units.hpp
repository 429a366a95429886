#pragma once
// Sizes, extents and times as people type and read them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace portolan::bench {

/// Reads "4096", "4K", "4k", "4KB", "4KiB" or "1.5M". All suffixes are binary, up to T.
/// Throws InputError unless the text is a whole, non-negative number below 2^63.
std::int64_t parse_size(std::string_view text);

/// Reads one size, or a doubling range such as "8:64M". A range from 0 goes on with 1.
std::vector<std::int64_t> parse_size_range(std::string_view text);

/// Reads "64", "64x32" or "64x32x16". Throws InputError unless each extent is positive.
std::vector<std::int64_t> parse_extents(std::string_view text);

/// Text that parse_size reads back exactly: "64M", "1000".
std::string exact_size(std::int64_t size);

/// Three significant digits: "1.5 MiB", "48 KiB".
std::string readable_bytes(double bytes);

/// Three significant digits: "3.9 us", "2.05 ms".
std::string readable_seconds(double seconds);

/// Four significant digits and no exponent: "3056", "41.32", "0.01234".
std::string readable_number(double value);

/// The pieces of `text` between its separators; one piece if there is none.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace portolan::bench
