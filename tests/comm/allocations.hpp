#pragma once

namespace portolan::test {

/// The calls of operator new so far. It stays 0 under the address sanitizer, which has its own.
long allocations();

}  // namespace portolan::test
