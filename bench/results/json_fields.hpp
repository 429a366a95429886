#pragma once
// The keys of a result file. Each type lists its fields once, and the reader and the writer walk
// that list. Keep docs/result.schema.json in step; never rename a key or make one required.

#include <concepts>
#include <type_traits>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

template <class T, class U>
concept Is = std::same_as<std::remove_const_t<T>, U>;

void describe(auto io, Is<Cache> auto& cache) {
  io.required("level", cache.level);
  io.required("bytes", cache.bytes);
  io.optional("count", cache.count);
  io.optional("line_bytes", cache.line_bytes);
}

void describe(auto io, Is<Peaks> auto& peaks) {
  io.optional("bandwidth", peaks.bandwidth);
  io.optional("fp64", peaks.fp64);
  io.optional("fp32", peaks.fp32);
}

void describe(auto io, Is<Processor> auto& processor) {
  io.optional("name", processor.name);
  io.optional("cores", processor.cores);
  io.optional("clock_hz", processor.clock_hz);
  io.optional("memory_clock_hz", processor.memory_clock_hz);
  io.optional("memory_bytes", processor.memory_bytes);
  io.optional("free_bytes", processor.free_bytes);
  io.optional("caches", processor.caches);
  io.optional("peaks", processor.peaks);
}

void describe(auto io, Is<Binding> auto& binding) {
  io.optional("ranks", binding.ranks);
  io.optional("rank", binding.rank);
  io.optional("host", binding.host);
  io.optional("cpus", binding.cpus);
  io.optional("threads", binding.threads);
  io.optional("gpu", binding.gpu);
}

void describe(auto io, Is<Machine> auto& machine) {
  io.optional("host", machine.host);
  io.optional("date", machine.date);
  io.optional("backend", machine.backend);
  io.optional("cpu", machine.cpu);
  io.optional("gpu", machine.gpu);
  io.optional("system", machine.system);
  io.optional("software", machine.software);
  io.optional("environment", machine.environment);
  io.optional("bindings", machine.bindings);
}

void describe(auto io, Is<Timing> auto& timing) {
  io.required("median", timing.median);
  io.required("min", timing.min);
  io.required("ci95", timing.ci95);
}

void describe(auto io, Is<Metric> auto& metric) {
  io.required("value", metric.value);
  io.required("unit", metric.unit);
}

void describe(auto io, Is<Series> auto& series) {
  io.required("values", series.values);
  io.required("unit", series.unit);
}

void describe(auto io, Is<Result> auto& result) {
  io.required("benchmark", result.benchmark);
  io.optional("params", result.params);
  io.required("status", result.status);
  io.unless_empty("reason", result.reason);
  io.unless_empty("node", result.node);
  io.optional("ranks", result.ranks);
  io.optional("seconds", result.seconds);
  io.optional("metrics", result.metrics);
  io.unless_empty("series", result.series);
  io.unless_empty("details", result.details);
  io.optional("samples", result.samples);
}

template <class T, class Io>
concept Described = requires(Io io, T value) { describe(io, value); };

}  // namespace portolan::bench
