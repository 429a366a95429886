// Puts and gets of derived datatypes, between a pair and up to the closing fence.
#include <array>

#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

constexpr int unit_ints = 1200;
constexpr std::size_t unit_bytes = unit_ints * sizeof(int);  // of each type below

using MakeType = MPI_Datatype (*)();

MPI_Datatype vector_of(int blocks, int length, int stride) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  PORTOLAN_MPI(MPI_Type_vector, blocks, length, stride, MPI_INT, &type);
  return type;
}

/// A struct without gaps whose blocks are two of each of `members` in turn.
MPI_Datatype struct_of(std::initializer_list<MPI_Datatype> members) {
  std::vector<MPI_Aint> starts;
  std::vector<MPI_Datatype> types;
  for (std::size_t end = 0; end < unit_bytes;) {
    for (MPI_Datatype member : members) {
      starts.push_back(static_cast<MPI_Aint>(end));
      types.push_back(member);
      end += comm::Layout{2, member}.bytes();
    }
  }
  const std::vector<int> lengths(types.size(), 2);
  MPI_Datatype type = MPI_DATATYPE_NULL;
  PORTOLAN_MPI(MPI_Type_create_struct, static_cast<int>(types.size()), lengths.data(),
               starts.data(), types.data(), &type);
  return type;
}

MPI_Datatype one_block() { return vector_of(1, unit_ints, unit_ints); }
MPI_Datatype int_struct() { return struct_of({MPI_INT}); }
MPI_Datatype mixed_struct() { return struct_of({MPI_INT, MPI_DOUBLE}); }

enum class Made { once, each_sample };

/// Doubles are filled and checked as pairs of ints, since they only travel.
Message units_of(const Given& g, MakeType make, Made made) {
  const std::size_t units = g.units(unit_bytes);
  return {.element = payload::Element::int32,
          .slot_bytes = units * unit_bytes,
          .layout =
              [=] {
                return make != nullptr ? comm::Layout::adopt(units, make())
                                       : comm::Layout::of<int>(units * unit_ints);
              },
          .new_each_round = made == Made::each_sample};
}

/// Blocks of ints, each followed by a gap as long.
Message strided(const Given& g) {
  const auto block = static_cast<std::size_t>(g.number("block"));
  const std::size_t blocks = g.units(block * sizeof(int));
  return {.element = payload::Element::int32,
          .slot_bytes = 2 * blocks * block * sizeof(int),
          .layout =
              [=] {
                const auto one = comm::Layout::adopt(1, vector_of(1, static_cast<int>(block), 0));
                MPI_Datatype spaced = MPI_DATATYPE_NULL;
                PORTOLAN_MPI(MPI_Type_create_resized, one.type(), 0,
                             static_cast<MPI_Aint>(2 * one.bytes()), &spaced);
                return comm::Layout::adopt(blocks, spaced);
              },
          .gaps = {.block = block, .period = 2 * block}};
}

Script fenced(Operation operation, Message message) {
  return {Sync::fence, {operation, pair(), std::move(message)}, {Step::issue, Step::close}};
}

}  // namespace

void add_datatypes(const Catalogue& all) {
  using enum Operation;
  const Catalogue typed = all.without({"type"});
  const Catalogue units = typed.with(payload::bytes_axis("4800,76800,1228800"));
  const auto add = [&](std::string name, std::string summary, Operation operation, MakeType make,
                       Made made) {
    units.script({std::move(name), std::move(summary)},
                 [=](const Given& g) { return fenced(operation, units_of(g, make, made)); });
  };
  add("Datatype_int", "a put of plain ints, 1200 to a unit", put, nullptr, Made::once);
  add("Datatype_simple", "a put of vectors with one block of 1200 ints", put, one_block,
      Made::once);
  add("Datatype_simple_Get", "a get of vectors with one block of 1200 ints", get, one_block,
      Made::once);
  add("Datatype_complex_once", "a put of structs of 600 blocks of ints", put, int_struct,
      Made::once);
  add("Datatype_complex_everytime", "the same put, with a new type for each sample", put,
      int_struct, Made::each_sample);
  add("Datatype_complex_Get", "a get of those structs, with a new type for each sample", get,
      int_struct, Made::each_sample);
  add("Datatype_complex_mixed_once", "a put of structs of 400 blocks of ints and doubles", put,
      mixed_struct, Made::once);
  add("Datatype_complex_mixed_everytime", "the same put, with a new type for each sample", put,
      mixed_struct, Made::each_sample);

  const Catalogue gapped =
      typed.with(axes::count("block", "ints between two gaps of as many", "2,64", 1, 1 << 24))
          .with(payload::bytes_axis("1K,64K,1M"));
  gapped.script({"Datatype_strided", "a put of blocks with gaps between them"},
                [](const Given& g) { return fenced(put, strided(g)); });
  gapped.script({"Datatype_strided_Get", "a get of blocks with gaps between them"},
                [](const Given& g) { return fenced(get, strided(g)); });
}

}  // namespace portolan::bench::rma
