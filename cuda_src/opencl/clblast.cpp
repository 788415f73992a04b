#include "opencl/clblast.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/elements.hpp"
#include "base/error.hpp"
#include "base/problems/scalar_value.hpp"
#include "base/problems/symmetry.hpp"
#include "opencl/clblast_library.hpp"

namespace blasgpu::opencl {
namespace {

// A batch is one dimension of a kernel's grid, which some GPUs limit to 16 bits.
constexpr int64_t kMostItems = 1 << 15;

int transpose_of(const Matrix &factor) {
    if (!factor.row_major) return BLASGPU_NO_TRANS;
    return factor.conjugated ? BLASGPU_CONJ_TRANS : BLASGPU_TRANS;
}

void multiply_in_slices(Session &session, const Gemm &whole, int64_t depth) {
    for (int64_t first = 0; first < whole.k(); first += depth) {
        Gemm part = whole;
        part.a = whole.a.block(0, first, whole.m(), depth);
        part.b = whole.b.block(first, 0, depth, whole.n());
        if (first > 0) part.beta = {1};
        multiply(session, part);
    }
}

void multiply_in_halves(Session &session, const Gemm &whole) {
    const int64_t longest = std::max({whole.m(), whole.n(), whole.k()}),
                  half = ceil_div(longest, 2);
    if (longest == 1) session.fail_for_lack_of_room();
    const auto visit = [&](const Gemm &part) { multiply(session, part); };
    if (longest == whole.m()) return for_each_part(whole, half, whole.n(), 1, visit);
    if (longest == whole.n()) return for_each_part(whole, whole.m(), half, 1, visit);
    multiply_in_slices(session, whole, half);
}

template <class T>
void multiply_as(Session &session, const Gemm &gemm) {
    const ClblastFunctions<T> &clblast = std::get<ClblastFunctions<T>>(clblast_library().functions);
    const Place a = session.place_of(gemm.a), b = session.place_of(gemm.b),
                d = session.place_of(gemm.d);
    const T alpha = value_of<T>(gemm.alpha), beta = value_of<T>(gemm.beta);
    Handle queue = session.queue();
    const auto call = [&](auto function, auto... rest) {
        check(function(BLASGPU_COL_MAJOR, transpose_of(gemm.a), transpose_of(gemm.b), gemm.m(),
                       gemm.n(), gemm.k(), rest...),
              "multiplying with CLBlast");
    };

    size_t scratch_bytes = 0;
    call(clblast.scratch_size, a.offset, gemm.a.ld, b.offset, gemm.b.ld, d.offset, gemm.d.ld,
         &queue, &scratch_bytes);
    // The batched routine would allocate its scratch at every call, and beyond memory_limit.
    const int64_t items = scratch_bytes ? 1 : kMostItems;
    if (gemm.d.count > items)
        return for_each_part(gemm, gemm.m(), gemm.n(), items,
                             [&](const Gemm &part) { multiply_as<T>(session, part); });
    if (gemm.d.count > 1)
        return call(clblast.batch, alpha, a.buffer, a.offset, gemm.a.ld, gemm.a.stride, b.buffer,
                    b.offset, gemm.b.ld, gemm.b.stride, beta, d.buffer, d.offset, gemm.d.ld,
                    gemm.d.stride, gemm.d.count, &queue, nullptr);
    if (scratch_bytes > session.room_for_scratch()) return multiply_in_halves(session, gemm);
    call(clblast.gemm, alpha, a.buffer, a.offset, gemm.a.ld, b.buffer, b.offset, gemm.b.ld, beta,
         d.buffer, d.offset, gemm.d.ld, &queue, nullptr, session.scratch(scratch_bytes));
}

} // namespace

void multiply(Session &session, const Gemm &on_device) {
    // CLBlast keeps one running sum for each result, which in floats would stop growing.
    if (!is_double(on_device.d.type) && on_device.k() > kMostFloatTerms)
        return multiply_in_slices(session, on_device, kMostFloatTerms);
    with_sum_type(on_device.d.type,
                  [&](auto zero) { multiply_as<decltype(zero)>(session, on_device); });
}

void multiply_triangle(Session &session, const Gemm &on_device, bool is_lower) {
    constexpr int64_t least_width = 512;
    for_each_panel(on_device, is_lower, least_width,
                   [&](const Gemm &panel) { multiply(session, panel); });
}

} // namespace blasgpu::opencl
