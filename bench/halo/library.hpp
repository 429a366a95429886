#pragma once
// Fields and plans from the library, as the axes `allocator` and `method` ask.

#include <functional>
#include <memory>
#include <vector>

#include <portolan/bench/halo/domain.hpp>

namespace portolan::bench::halo {

/// Makes Views of a domain, and owns their memory.
class Allocator {
 public:
  /// The method `single_copy` implies shared fields.
  explicit Allocator(const State& state)
      : shared_{state.get<std::string>("allocator") == "shared" ||
                state.get<std::string>("method") == "single_copy"} {}

  /// Collective. Throws MethodUnavailable if sharing is asked for and refused.
  template <class View>
  View make(const Domain& domain) {
    if (!shared_) return comm::make_field<View>("field", domain.grid(), domain.widths());
    const auto field = std::make_shared<comm::SharedField<View>>(domain.grid(), domain.widths());
    owners_.push_back(field);
    if (!field->refusal().empty()) throw comm::MethodUnavailable{field->refusal()};
    return field->view();
  }

 private:
  bool shared_;
  std::vector<std::shared_ptr<void>> owners_;
};

/// Collective. Runs `body`, and turns its MethodUnavailable into a skip. Shared memory is freed
/// first, which a skip's own exception would prevent.
void on_domain(State& state, const Domain::Options& options,
               const std::function<void(const Domain&, Allocator&)>& body);

/// Collective. Records what the plan chose and what making it cost.
comm::Halo<3> make_plan(State& state, const Domain& domain, const std::vector<comm::Field>& fields,
                        comm::Neighbours neighbours);

}  // namespace portolan::bench::halo
