#include "octave/host_arrays.hpp"

#include <sys/mman.h>

namespace blasgpu {
namespace {

// Faulting a large result in by small pages takes several times as long as computing it.
void ask_for_huge_pages(void *memory, size_t bytes) {
    constexpr uintptr_t small_page = 4096, huge_page = 2 << 20;
    if (bytes < 2 * huge_page) return;
    const uintptr_t start = reinterpret_cast<uintptr_t>(memory), skew = start % small_page;
    madvise(reinterpret_cast<void *>(start - skew), bytes + skew, MADV_HUGEPAGE);
}

template <typename Value, typename Elements>
octave_value allocate(const dim_vector &extents) {
    using Element = typename Elements::element_type;
    const size_t count = extents.safe_numel();
    Element *data = std::allocator<Element>().allocate(count);
    ask_for_huge_pages(data, count * sizeof(Element));
    return octave_value(new Value(Elements(Array<Element>(data, extents))));
}

const number_class number_classes[] = {
    {mxDOUBLE_CLASS, false, btyp_double, "double", 8, allocate<octave_matrix, NDArray>},
    {mxSINGLE_CLASS, false, btyp_float, "single", 4, allocate<octave_float_matrix, FloatNDArray>},
    {mxLOGICAL_CLASS, false, btyp_bool, "logical", 1, allocate<octave_bool_matrix, boolNDArray>},
    {mxDOUBLE_CLASS, true, btyp_complex, "double", 16,
     allocate<octave_complex_matrix, ComplexNDArray>},
    {mxSINGLE_CLASS, true, btyp_float_complex, "single", 8,
     allocate<octave_float_complex_matrix, FloatComplexNDArray>},
    {mxINT8_CLASS, false, btyp_int8, "int8", 1, allocate<octave_int8_matrix, int8NDArray>},
    {mxINT16_CLASS, false, btyp_int16, "int16", 2, allocate<octave_int16_matrix, int16NDArray>},
    {mxINT32_CLASS, false, btyp_int32, "int32", 4, allocate<octave_int32_matrix, int32NDArray>},
    {mxINT64_CLASS, false, btyp_int64, "int64", 8, allocate<octave_int64_matrix, int64NDArray>},
    {mxUINT8_CLASS, false, btyp_uint8, "uint8", 1, allocate<octave_uint8_matrix, uint8NDArray>},
    {mxUINT16_CLASS, false, btyp_uint16, "uint16", 2,
     allocate<octave_uint16_matrix, uint16NDArray>},
    {mxUINT32_CLASS, false, btyp_uint32, "uint32", 4,
     allocate<octave_uint32_matrix, uint32NDArray>},
    {mxUINT64_CLASS, false, btyp_uint64, "uint64", 8,
     allocate<octave_uint64_matrix, uint64NDArray>}};

} // namespace

dim_vector dims_of(size_t rank, const mwSize *extents) {
    dim_vector dims = dim_vector::alloc(rank);
    for (size_t i = 0; i < rank; ++i) dims(i) = extents[i];
    return dims;
}

const number_class &class_with(mxClassID id, bool is_complex) {
    for (const number_class &row : number_classes)
        if (row.id == id && row.is_complex == is_complex) return row;
    error_with_id("blasgpu:internal", "blasgpu: Octave has no arrays of class %d", id);
}

const number_class *class_with(builtin_type_t type) {
    for (const number_class &row : number_classes)
        if (row.builtin_type == type) return &row;
    return nullptr;
}

} // namespace blasgpu
