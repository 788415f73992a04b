#include "gpu/kernel.hpp"

#include "gpu/faults.hpp"
#include "gpu/memory.hpp"
#include "support/check.hpp"

namespace simulated {
namespace {

size_t packed_bytes(int64_t m, int64_t n, int64_t k) { return sizeof(float) * (m + n) * k; }

Elements pack(const Elements &from, char *memory, bool is_there) {
    const Elements to{memory, BLASGPU_TYPE_F32, from.rows, from.cols, 1, from.rows};
    if (!is_there)
        to.for_each([&](int64_t row, int64_t col) { to.set(row, col, from.get(row, col)); });
    return to;
}

} // namespace

void multiply(const blasgpu::Gemm &tile, char *scratch, bool same_a) {
    Elements a = reach(tile.a), b = reach(tile.b);
    const Elements c = reach(tile.c), d = reach(tile.d);
    if (scratch) {
        char *memory = reach(scratch, packed_bytes(d.rows, d.cols, a.cols));
        a = pack(a, memory, same_a);
        b = pack(b, memory + packed_bytes(d.rows, 0, a.cols), false);
    }
    const double alpha = value_of(tile.alpha), beta = tile.c.empty() ? 0 : value_of(tile.beta);
    d.for_each([&](int64_t row, int64_t col) {
        double sum = 0;
        if (alpha != 0 && a.cols > 0) {
            const auto *x = reinterpret_cast<const float *>(a.at(row, 0));
            const auto *y = reinterpret_cast<const float *>(b.at(0, col));
            for (int64_t i = 0; i < a.cols; ++i) sum += double(x[i * a.along]) * y[i * b.down];
        }
        d.set(row, col, alpha * sum + (beta == 0 ? 0 : beta * c.get(row, col)));
    });
}

size_t Kernel::scratch_bytes(int64_t m, int64_t n, int64_t k) const {
    return gpu.packs_operands ? packed_bytes(m, n, k) : 0;
}

double Kernel::seconds(int64_t m, int64_t n, int64_t k, bool same_a) const {
    if (gpu.dry_run) return choice_.seconds(m, n, k, same_a);
    return double(m * n + (same_a ? 0 : m) + n) * double(k) / gpu.multiply_add_rate;
}

void Kernel::launch(const blasgpu::Gemm &tile, char *scratch, bool same_a) {
    const Unfailing unfailing;
    pass(Site::kLaunch);
    for (const Matrix &x : {tile.a, tile.b, tile.c, tile.d})
        CHECK(x.empty() || (!x.on_host() && x.type == BLASGPU_TYPE_F32 && x.step == 1 &&
                            x.ld >= x.run_length()));
    CHECK(!tile.d.row_major && !tile.c.row_major);
    CHECK(tile.c.empty() || (tile.c.rows == tile.m() && tile.c.cols == tile.n()));
    CHECK(tile.a.empty() ||
          (tile.a.rows == tile.m() && tile.b.rows == tile.k() && tile.b.cols == tile.n()));
    CHECK(uintptr_t(scratch) % 256 == 0);

    if (seen.launches++ == 0) seen.tile_rows = tile.m(), seen.tile_depth = tile.k();
    seen.launches_with_same_a += same_a;
    if (!gpu.packs_operands || tile.a.empty()) scratch = nullptr;
    device_.lanes.add(blasgpu::pipeline::kCompute, [=] { multiply(tile, scratch, same_a); });
}

} // namespace simulated
