#include "array/matmul.hpp"

#include <algorithm>

namespace blasgpu {
namespace {

enum { kOut, kA, kB, kC };
constexpr Matrix Gemm::*kMatrices[kMostArrays] = {&Gemm::d, &Gemm::a, &Gemm::b, &Gemm::c};

// Products that share b are one taller product where their rows line up, and those that share a are
// a wider one.
void lengthen(Axis &side, int shared, Axes &batch) {
    for (int i = 0; i < batch.count(); ++i)
        if (batch[i].strides[shared] == 0 && side.absorb(batch[i])) {
            batch.remove(i);
            return lengthen(side, shared, batch);
        }
}

} // namespace

Batches::Batches(const Matmul &problem)
    : first_{problem.alpha, problem.beta, {}, {}, {}, {}, problem.compute_type, problem.epilogue},
      others_({&problem.out, &problem.a, &problem.b, &problem.c}, /*skipped=*/2) {
    const auto &[out, a, b, c, alpha, beta, compute_type, epilogue] = problem;
    Axis rows = Axis::of({&out, &a, nullptr, &c}, 1), cols = Axis::of({&out, nullptr, &b, &c}, 0);
    const Axis depth{a.length(0), {0, a.stride(0), b.stride(1)}};
    if (!epilogue.bias || !epilogue.per_row) lengthen(rows, kB, others_);
    if (!epilogue.bias || epilogue.per_row) lengthen(cols, kA, others_);

    const Axis items = others_.remove(others_.longest());
    first_.a = matrix_of(a, kA, rows, depth, items).with_shortest_steps();
    first_.b = matrix_of(b, kB, depth, cols, items).with_shortest_steps();
    if (c.data) first_.c = matrix_of(c, kC, rows, cols, items).with_shortest_steps();
    first_.d = matrix_of(out, kOut, rows, cols, items).with_shortest_steps();
}

Gemm Batches::operator[](int64_t index) const {
    if (index == 0) return first_.with_column_major_output();
    const Offsets offsets = others_.offsets(index);
    Gemm gemm = first_;
    for (int array = 0; array < kMostArrays; ++array) {
        Matrix &x = gemm.*kMatrices[array];
        x.data = static_cast<char *>(x.data) + offsets[array] * size_of(x.type);
    }
    return gemm.with_column_major_output();
}

bool Batches::interfere() const {
    // Measured in bytes, since the types may differ.
    const auto whole = [&](int array, OwnedView &view) {
        const Matrix &x = first_.*kMatrices[array];
        for (int i = 0; i < view.rank; ++i)
            view.set_axis(i, others_[i].length, others_[i].strides[array] * size_of(x.type));
        view.data = x.data;
        const AddressRange starts = view.span(), first = x.span();
        return AddressRange{first.begin - (x.address() - starts.begin),
                            first.end + (starts.end - 1 - x.address())};
    };
    if (others_.count() == 0) return false;
    const View bytes{nullptr, BLASGPU_TYPE_U8};
    OwnedView out(bytes, others_.count()), input(bytes, others_.count());
    const AddressRange written = whole(kOut, out);
    for (const int array : {kA, kB, kC}) {
        const Matrix &x = first_.*kMatrices[array];
        if (x.empty()) continue;
        const AddressRange read = whole(array, input);
        if (read.end <= written.begin || written.end <= read.begin) continue;
        // They may still move in step, each batch within its own memory.
        if (!std::equal(out.steps, out.steps + out.rank, input.steps)) return true;
        const AddressRange own = first_.d.span(), other = x.span();
        const uintptr_t both = std::max(own.end, other.end) - std::min(own.begin, other.begin);
        if (!same_view(first_.d, x) && !out.is_nested(both)) return true;
    }
    return false;
}

} // namespace blasgpu
