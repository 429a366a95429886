#pragma once
// A collective model from the options and files of a predict command.

#include <string>

#include <portolan/bench/model/collective_model.hpp>
#include <portolan/bench/model/predict.hpp>

namespace portolan::bench::model {

/// Puts what the options give in place of `latency` and `per_byte`, which are in seconds. Their
/// names are `prefix` and "latency" or "bandwidth".
void override_link(const LinkArguments& given, const std::string& prefix, double& latency,
                   double& per_byte);

/// The same for a transport of `model`. One that it does not know needs both options, or neither.
void override_link(const LinkArguments& given, const std::string& prefix, CollectiveModel& model,
                   Transport transport);

/// "210 ns, 12.5 GB/s"
std::string describe_link(double latency, double per_byte);

}  // namespace portolan::bench::model
