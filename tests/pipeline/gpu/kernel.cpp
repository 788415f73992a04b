#include "gpu/kernel.hpp"

#include "gpu/faults.hpp"
#include "gpu/memory.hpp"
#include "support/check.hpp"

namespace simulated {
namespace {

using blasgpu::Gemm;
using blasgpu::GemmShape;
using blasgpu::cuda::Triangle;

size_t packed_bytes(const GemmShape &shape, blasgpu_type type) {
    return width_of(type) * (shape.m + shape.n) * shape.k * shape.count;
}

// Takes its room from the front of `memory`.
Elements pack(const Elements &from, char *&memory, bool is_there) {
    const int64_t stride = from.count == 1 ? 0 : from.rows * from.cols;
    const Elements to{memory, from.type, from.rows, from.cols, 1, from.rows, from.count, stride};
    if (!is_there)
        to.for_each([&](int64_t row, int64_t col) { to.set(row, col, from.get(row, col)); });
    memory += to.bytes_spanned();
    return to;
}

Value sum_of_products(const Gemm &tile, const Elements &a, const Elements &b, int64_t row,
                      int64_t col) {
    const int64_t first = col / b.cols * a.cols; // of the item's columns of A
    Value sum = 0;
    if (a.type == BLASGPU_TYPE_F32) { // the large cases need the speed
        const auto *x = reinterpret_cast<const float *>(a.at(row, first));
        const auto *y = reinterpret_cast<const float *>(b.at(0, col));
        for (int64_t i = 0; i < a.cols; ++i) sum += double(x[i * a.along]) * y[i * b.down];
        return sum;
    }
    for (int64_t i = 0; i < a.cols; ++i) {
        const Value x = a.get(row, first + i), y = b.get(i, col);
        sum += (tile.a.conjugated ? conj(x) : x) * (tile.b.conjugated ? conj(y) : y);
    }
    return sum;
}

void check_usable(const Device &device, const Matrix &x, blasgpu_type type, int64_t count) {
    if (x.empty()) return;
    CHECK(!x.on_host() && x.type == type && x.step == 1 && x.ld >= x.run_length());
    CHECK(x.count == count || (x.count == 1 && x.stride == 0));
    CHECK(x.address() % (device.is_workspace(x.data) ? 256 : width_of(type)) == 0);
}

// The real kernels skip that part, but only in whole tiles.
void check_other_triangle_is_zero(const Elements &x, bool is_lower) {
    x.for_each([&](int64_t row, int64_t col) {
        if (is_lower ? row < col : row > col) CHECK(x.get(row, col) == 0.0);
    });
}

} // namespace

void multiply(const Gemm &tile, char *scratch, bool same_a, Triangle triangle) {
    Elements a = reach(tile.a), b = reach(tile.b);
    const Elements c = reach(tile.c), d = reach(tile.d);
    if (triangle.is_in_factor())
        check_other_triangle_is_zero(triangle.place == Triangle::kInA ? a : b, triangle.is_lower);
    if (scratch) {
        char *memory = reach(scratch, packed_bytes(tile.shape(), tile.compute_type));
        a = pack(a, memory, same_a);
        b = pack(b, memory, false);
    }
    const Value alpha = tile.a.empty() ? 0 : value_of(tile.alpha);
    const Value beta = tile.c.empty() ? 0 : value_of(tile.beta);
    if (triangle.place == Triangle::kInResult && alpha == 0.0 && beta == 1.0) return;
    d.for_each([&](int64_t row, int64_t col) {
        if (!triangle.holds(row, col)) return;
        const Value product = alpha == 0.0 ? 0 : alpha * sum_of_products(tile, a, b, row, col);
        Value sum = product + (beta == 0.0 ? 0 : beta * c.get(row, col));
        if (triangle.has_real_diagonal && row == col) sum.imag(0);
        d.set(row, col, finished(sum, tile.epilogue, d, row, col));
    });
}

size_t Kernel::scratch_bytes(const GemmShape &shape) const {
    return gpu.packs_operands ? packed_bytes(shape, compute_type_) : 0;
}

double Kernel::seconds(const GemmShape &shape, bool same_a) const {
    ++seen.estimates;
    if (gpu.dry_run) return choice_.seconds(shape, same_a);
    const auto [m, n, k, count] = shape;
    return double(m * n + (same_a ? 0 : m) + n) * double(k * count) / gpu.multiply_add_rate;
}

void Kernel::launch(const Gemm &tile, char *scratch, bool same_a) {
    const Unfailing unfailing;
    pass(Site::kLaunch);
    CHECK(tile.compute_type == compute_type_);
    CHECK(tile.d.type == compute_type_ || tile.d.type == scalar_type_for(compute_type_));
    for (const Matrix &x : {tile.a, tile.b}) check_usable(device_, x, compute_type_, tile.d.count);
    for (const Matrix &x : {tile.c, tile.d}) check_usable(device_, x, tile.d.type, tile.d.count);
    CHECK(!tile.d.row_major && !tile.c.row_major && !tile.d.conjugated && !tile.c.conjugated);
    CHECK(tile.c.empty() || (tile.c.rows == tile.m() && tile.c.cols == tile.n()));
    CHECK(tile.a.empty() ||
          (tile.a.rows == tile.m() && tile.b.rows == tile.k() && tile.b.cols == tile.n()));
    CHECK(uintptr_t(scratch) % 256 == 0);

    if (seen.launches++ == 0)
        seen.tile_rows = tile.m(), seen.tile_depth = tile.k(), seen.tile_items = tile.d.count;
    seen.launches_with_same_a += same_a;
    if (!gpu.packs_operands || tile.a.empty()) scratch = nullptr;
    device_.lanes.add(blasgpu::pipeline::kCompute, [=] { multiply(tile, scratch, same_a); });
}

} // namespace simulated
