// An operator on bools that lie without gaps. It works on 16 at a time, by its truth table.
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kPack = sizeof(uint4);
constexpr unsigned kOnes = 0x01010101;

// Four bools of the result, for each pair of values of x and y.
struct TruthTable {
    unsigned of[2][2];

    __device__ unsigned operator()(unsigned x, unsigned y) const {
        x = __vsetne4(x, 0), y = __vsetne4(y, 0);
        return (x & ((y & of[1][1]) | (~y & of[1][0]))) | (~x & ((y & of[0][1]) | (~y & of[0][0])));
    }
};

__global__ void __launch_bounds__(kBlockThreads)
    logic(TruthTable table, int64_t count, uint8_t *out, const uint8_t *x, const uint8_t *y) {
    const int64_t first = (int64_t(blockIdx.x) * kBlockThreads + threadIdx.x) * kPack;
    follow_previous_kernel();
    if (first + kPack > count) {
        for (int64_t i = first; i < count; ++i) out[i] = table(x[i], y[i]);
        return;
    }
    const uint4 xs = *reinterpret_cast<const uint4 *>(x + first);
    const uint4 ys = *reinterpret_cast<const uint4 *>(y + first);
    *reinterpret_cast<uint4 *>(out + first) = {table(xs.x, ys.x), table(xs.y, ys.y),
                                               table(xs.z, ys.z), table(xs.w, ys.w)};
}

} // namespace

bool queued_as_logic(const Pass &pass, const Map &problem) {
    const OperatorFacts &facts = problem.facts();
    const View &x = problem.terms[0].array, &y = problem.terms[facts.inputs - 1].array;
    for (const View *array : {&problem.out, &x, &y})
        if (!array->data || array->type != BLASGPU_TYPE_BOOL || uintptr_t(array->data) % kPack)
            return false;
    const Axes axes = problem.axes();
    if (facts.group != Group::kShort || !facts.takes_integers || axes.count() != 1) return false;
    for (int array = 0; array <= facts.inputs; ++array)
        if (axes[0].strides[array] != 1) return false;

    TruthTable table{};
    with_functor<int64_t, InGroup<Group::kShort>>(problem.op, [&](auto functor) {
        const auto of = [&](int x, int y) { return functor(x, y, 0) ? kOnes : 0; };
        table = {{{of(0, 0), of(0, 1)}, {of(1, 0), of(1, 1)}}};
    });
    launch<logic>(pass, ceil_div(axes[0].length, kPack * kBlockThreads), table, axes[0].length,
                  static_cast<uint8_t *>(problem.out.data), static_cast<const uint8_t *>(x.data),
                  static_cast<const uint8_t *>(y.data));
    return true;
}

} // namespace blasgpu::cuda
