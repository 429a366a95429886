#pragma once
// A random collective in a random form, layout and transport, checked against the serial reference.

#include <chrono>
#include <random>
#include <thread>

#include <gtest/gtest.h>

#include <portolan/comm/collective/program.hpp>
#include <portolan/comm/collectives.hpp>

#include "reference.hpp"

namespace portolan::comm {

using test::Bytes;
using test::Problem;

/// An array of elements `stride` apart, inside memory whose other bytes must stay as they are.
struct Placed {
  std::size_t start = 0;
  std::size_t count = 0;
  std::size_t stride = 1;

  [[nodiscard]] std::size_t end() const { return start + count * stride; }
  void put(Bytes& image, const Bytes& elements, std::size_t element_bytes) const {
    for (std::size_t at = 0; at < elements.size(); ++at) {
      image[(start + at / element_bytes * stride) * element_bytes + at % element_bytes] =
          elements[at];
    }
  }
};

enum class Form { blocking, request, plan, plan_request };

/// One problem on its way. `shared` is seeded alike on all ranks, and `own` is not.
class CollectiveTrial {
 public:
  CollectiveTrial(const Communicator& world, std::mt19937& shared, std::mt19937& own,
                  std::size_t most)
      : problem_{shared, world.size(), most},
        options_{.transport = static_cast<CollectiveTransport>(shared() % 6),
                 .chunk_bytes = shared() % 2 == 0 ? 0 : problem_.block_bytes() / 9 + 1},
        rank_{world.rank()} {
    if (options_.transport != CollectiveTransport::mpi && shared() % 4 != 0) {
      options_.algorithm = problem_.algorithm;
    }
    place(own);
    const auto form = static_cast<Form>(shared() % 4);
    const collective::Call call =
        portable::with_type(problem_.arithmetic.number, [&]<class T>(T) { return make_call<T>(); });
    if (own() % 16 == 0) std::this_thread::sleep_for(std::chrono::microseconds{own() % 300});
    if (form == Form::blocking) collective::run(world, call, options_);
    if (form == Form::request) request_ = collective::start(world, call, options_, nullptr);
    if (form == Form::plan) CollectivePlan{world, call, options_, nullptr}.run();
    if (form == Form::plan_request)
      request_ = CollectivePlan{world, call, options_, nullptr}.start();
  }

  void finish() {
    request_.wait();
    Bytes found(image_.size());
    portable::arch::copy_now(found.data(), memory_.data(), found.size());
    output_.put(image_, problem_.output(rank_), problem_.element_bytes());
    if (problem_.in_place && problem_.collective == Collective::reduce_scatter) {
      // The other blocks of the input are undefined now.
      for (Bytes* bytes : {&found, &image_}) {
        Placed block = output_;
        for (block.start = input_.start; block.start < input_.end(); block.start = block.end()) {
          if (block.start == output_.start) continue;
          block.put(*bytes, Bytes(problem_.block_bytes()), problem_.element_bytes());
        }
      }
    }
    EXPECT_TRUE(found == image_) << problem_ << (options_.algorithm ? "" : " or any") << " over "
                                 << name_of(options_.transport) << ", chunks of "
                                 << options_.chunk_bytes << ", strides " << input_.stride << ' '
                                 << output_.stride;
  }

 private:
  void place(std::mt19937& own) {
    const auto stride = [&] { return own() % 4 == 0 ? 2 + own() % 2 : 1; };
    const Collective collective = problem_.collective;
    const std::size_t count = problem_.count;
    input_ = {own() % 9, count * input_blocks(collective, problem_.ranks), stride()};
    output_ = {input_.end() + own() % 9, count * output_blocks(collective, problem_.ranks),
               stride()};
    if (problem_.in_place) {
      output_.start = input_.start;
      output_.stride = input_.stride;
      const int blocks = collective::in_place_offset(collective, rank_);
      (blocks > 0 ? input_ : output_).start += std::abs(blocks) * count * input_.stride;
    }
    const std::size_t element_bytes = problem_.element_bytes();
    image_.assign((std::max(input_.end(), output_.end()) + 9) * element_bytes, std::byte{0xa5});
    input_.put(image_, problem_.input(rank_), element_bytes);
    memory_ = {transport::Place::device, image_.size()};
    portable::arch::copy_now(memory_.data(), image_.data(), image_.size());
  }

  template <class T>
  [[nodiscard]] collective::Call make_call() const {
    const auto view = [&](const Placed& placed) {
      return Kokkos::View<T*, Kokkos::LayoutStride, portable::Memory, Kokkos::MemoryUnmanaged>{
          reinterpret_cast<T*>(memory_.data()) + placed.start,
          Kokkos::LayoutStride{placed.count, placed.stride}};
    };
    return collective::call_of(problem_.collective, view(input_), view(output_),
                               Root{problem_.root}, problem_.arithmetic.reduction);
  }

  Problem problem_;
  CollectiveOptions options_;
  int rank_;
  Placed input_;
  Placed output_;
  Bytes image_;
  transport::Buffer memory_;
  CollectiveRequest request_;
};

}  // namespace portolan::comm
