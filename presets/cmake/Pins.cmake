# Every download that the build may make: its URL, then its SHA-256.
set(PORTOLAN_KOKKOS_RELEASE 5.2.2)
set(PORTOLAN_PIN_kokkos
    https://github.com/kokkos/kokkos/releases/download/5.2.2/kokkos-5.2.2.tar.gz
    d6557aaef39302282a15f9c770433d1fcdf4e961dfd6d9ed726b9d0d0f546b9f)
set(PORTOLAN_PIN_kokkos-kernels
    https://github.com/kokkos/kokkos-kernels/releases/download/5.2.2/kokkos-kernels-5.2.2.tar.gz
    4b95ac27319714a393b9a9ddf3a77fb7ffe751fe215a02084dd781856814d55f)
set(PORTOLAN_PIN_fmt
    https://github.com/fmtlib/fmt/archive/refs/tags/10.2.1.tar.gz
    1250e4cc58bf06ee631567523f48848dc4596133e163f02615c97f78bab6c811)
set(PORTOLAN_PIN_nlohmann_json
    https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
    d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
set(PORTOLAN_PIN_CLI11
    https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
    f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
set(PORTOLAN_PIN_GTest
    https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
    8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7)
set(PORTOLAN_PIN_simdjson
    https://github.com/simdjson/simdjson/archive/refs/tags/v3.10.1.tar.gz
    1e8f881cb2c0f626c56cd3665832f1e97b9d4ffc648ad9e1067c134862bba060)
set(PORTOLAN_PIN_chartjs
    https://cdn.jsdelivr.net/npm/chart.js@3.9.1/dist/chart.min.js
    fbc45926e6b46845a0f905552a0e0b1331049bff1115ecf94dbe0904d895e710)
