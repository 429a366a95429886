// Puts and gets of derived datatypes, between a pair and up to the closing fence.
#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

constexpr int unit_ints = 1200;
constexpr std::size_t unit_bytes = unit_ints * sizeof(int);  // of each type below

/// A vector with one block.
MPI_Datatype vector_of(int ints) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  PORTOLAN_MPI(MPI_Type_vector, 1, ints, ints, MPI_INT, &type);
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

// Each of these lays out `n` units. Doubles are filled and checked as ints, since they only travel.
using comm::Layout;
Layout plain(std::size_t n) { return Layout::of<int>(n * unit_ints); }
Layout one_block(std::size_t n) { return Layout::adopt(n, vector_of(unit_ints)); }
Layout int_struct(std::size_t n) { return Layout::adopt(n, struct_of({MPI_INT})); }
Layout mixed(std::size_t n) { return Layout::adopt(n, struct_of({MPI_INT, MPI_DOUBLE})); }

enum class Made { once, each_sample };

Load in_units(Operation operation, Layout (*lay_out)(std::size_t), Made made = Made::once) {
  const auto message = [=](const State& state) -> Message {
    const std::size_t n = units(state, unit_bytes);
    const auto layout = [=] { return lay_out(n); };
    return {payload::Element::int32, n * unit_bytes, layout, {}, made == Made::each_sample};
  };
  return {fence, operation, pair, message};
}

/// Blocks of ints, each followed by a gap as long.
Message strided(const State& state) {
  const auto block = state.get<std::size_t>("block");
  const std::size_t blocks = units(state, block * sizeof(int));
  const auto layout = [=] {
    const auto one = Layout::adopt(1, vector_of(static_cast<int>(block)));
    MPI_Datatype spaced = MPI_DATATYPE_NULL;
    PORTOLAN_MPI(MPI_Type_create_resized, one.type(), 0, static_cast<MPI_Aint>(2 * one.bytes()),
                 &spaced);
    return Layout::adopt(blocks, spaced);
  };
  return {payload::Element::int32, 2 * blocks * block * sizeof(int), layout, {block, 2 * block}};
}

}  // namespace

void add_datatypes(const Catalogue& all) {
  using enum Made;
  const Script fenced{{issue, close}};
  const Catalogue whole = all.with({payload::bytes_axis("4800,76800,1228800")});
  whole.add("Datatype_int", "a put of plain ints, 1200 to a unit", in_units(put, plain), fenced);
  whole.add("Datatype_simple", "a put of vectors with one block of 1200 ints",
            in_units(put, one_block), fenced);
  whole.add("Datatype_simple_Get", "a get of vectors with one block of 1200 ints",
            in_units(get, one_block), fenced);
  whole.add("Datatype_complex_once", "a put of structs of 600 blocks of ints",
            in_units(put, int_struct), fenced);
  whole.add("Datatype_complex_everytime", "the same put, with a new type for each sample",
            in_units(put, int_struct, each_sample), fenced);
  whole.add("Datatype_complex_Get", "a get of those structs, with a new type for each sample",
            in_units(get, int_struct, each_sample), fenced);
  whole.add("Datatype_complex_mixed_once", "a put of structs of 400 blocks of ints and doubles",
            in_units(put, mixed), fenced);
  whole.add("Datatype_complex_mixed_everytime", "the same put, with a new type for each sample",
            in_units(put, mixed, each_sample), fenced);

  const Axis block = axes::count("block", "ints between two gaps of as many", "2,64", 1, 1 << 24);
  const Catalogue gapped = all.with({block, payload::bytes_axis("1K,64K,1M")});
  gapped.add("Datatype_strided", "a put of blocks with gaps between them",
             {fence, put, pair, strided}, fenced);
  gapped.add("Datatype_strided_Get", "a get of blocks with gaps between them",
             {fence, get, pair, strided}, fenced);
}

}  // namespace portolan::bench::rma
