// Gathers the items of a batch of pointers into dense memory, or scatters them from there.
#include "cuda/kernels/blas/items.hpp"

#include "cuda/kernels/any_type.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kThreads = 256;

// Elements go as real parts, which is all that their alignment allows.
template <class Word>
__global__ void copy_items(ItemCopy copy, int part_bits) {
    if (copy.factor.on_device && is_zero(read(copy.factor))) return;
    const Matrix &listed = copy.listed;
    const int64_t word = int64_t(blockIdx.x) * kThreads + threadIdx.x, index = word >> part_bits;
    const int64_t run = index / listed.rows, row = index - run * listed.rows;
    const int64_t item = run / listed.cols, col = run - item * listed.cols;
    if (item >= copy.dense.count) return;
    Word *const first = static_cast<Word *const *>(listed.data)[copy.first_item + item];
    Word &own =
        first[(col * listed.ld + row * listed.step) * (1 << part_bits) + (word & part_bits)];
    Word &in_copy = static_cast<Word *>(copy.dense.data)[word];
    if (copy.is_gathering)
        in_copy = own;
    else
        own = in_copy;
}

} // namespace

void launch_item_copy(Stream stream, const ItemCopy &given) {
    ItemCopy copy = given;
    copy.listed = given.listed.runs_as_columns();
    const int part_bits = is_complex(copy.dense.type);
    const Launch launch{stream, ceil_div(copy.dense.elements() << part_bits, kThreads), kThreads};
    switch (alignment_of(copy.dense.type)) {
    case 1: return launch(kPortable<copy_items<uint8_t>>, copy, part_bits);
    case 2: return launch(kPortable<copy_items<uint16_t>>, copy, part_bits);
    case 4: return launch(kPortable<copy_items<uint32_t>>, copy, part_bits);
    default: return launch(kPortable<copy_items<uint64_t>>, copy, part_bits);
    }
}

} // namespace blasgpu::cuda
