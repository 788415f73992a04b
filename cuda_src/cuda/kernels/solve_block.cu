// The triangular solve for a small triangle and many right-hand sides. Each warp keeps a few of
// them in registers, while the triangle passes through shared memory in panels of 32 columns.
#include "cuda/kernels/substitution.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kWarps = kBlockThreads / 32;

template <class T, int Order, int Sides>
__global__ void __launch_bounds__(kBlockThreads, 2)
    solve_block(const __grid_constant__ LowerTriangle<T> a, const __grid_constant__ Stored<T> b,
                int64_t sides, Factor<T> given_alpha) {
    constexpr int groups = Order / 32;
    __shared__ T negated[32][Order + 1];
    follow_previous_kernel();
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // A panel is read in squares of 32 x 32, with a warp's lanes along the runs.
    T as[groups][32 / kWarps];
    const auto for_each_of_panel = [&](int panel, auto body) {
#pragma unroll
        for (int group = panel; group < groups; ++group) {
#pragma unroll
            for (int e = 0; e < 32 / kWarps; ++e) {
                const int run = warp + e * kWarps;
                body(as[group][e], 32 * group + (a.a.row_major ? run : lane),
                     a.a.row_major ? lane : run);
            }
        }
    };
    const auto load_panel = [&](int panel) {
        for_each_of_panel(panel,
                          [&](T &value, int row, int j) { value = a.load(row, 32 * panel + j); });
    };
    load_panel(0);

    T values[groups][Sides];
    const int64_t first_side = (int64_t(blockIdx.x) * kWarps + warp) * Sides;
    const auto for_each_value = [&](auto body) {
#pragma unroll
        for (int group = 0; group < groups; ++group) {
#pragma unroll
            for (int s = 0; s < Sides; ++s)
                body(values[group][s], 32 * group + lane < a.order && first_side + s < sides,
                     b.at(a.index(32 * group + lane), first_side + s));
        }
    };
    for_each_value([](T &value, bool exists, T *place) { value = load_if(exists, place); });
    Pivot<T> pivots[groups];
#pragma unroll
    for (int group = 0; group < groups; ++group) pivots[group] = a.pivot(32 * group + lane);
    const T alpha = given_alpha.get();
    for_each_value([&](T &value, bool, T *) { value = scale(alpha, value); });

#pragma unroll
    for (int panel = 0; panel < groups; ++panel) {
        if (32 * panel >= a.order) break;
        __syncthreads();
        for_each_of_panel(panel,
                          [&](T value, int row, int j) { negated[j][row] = a.negated(value); });
        __syncthreads();
        load_panel(panel + 1);
        if (first_side < sides) substitute(values, panel, pivots[panel], negated, Order);
    }
    for_each_value([](T value, bool exists, T *place) { store_if(exists, place, value); });
}

template <class T, int Sides>
void solve_with(Pass &pass, const Operation &operation) {
    constexpr int order = sizeof(T) > 8 ? 64 : 128;
    const int64_t sides = operation.c.cols();
    launch<solve_block<T, order, Sides>>(pass, ceil_div(sides, kWarps * Sides),
                                         LowerTriangle<T>(operation.a), Stored<T>(operation.c),
                                         sides, Factor<T>(operation.alpha));
}

} // namespace

void queue_block_solve(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        // Few sides in each warp finish sooner, and more share the reads of the triangle.
        if (operation.c.cols() <= knob("SB", 2) * kWarps * pass.gpu.multiprocessors)
            solve_with<T, 2>(pass, operation);
        else
            solve_with<T, 4>(pass, operation);
    });
}

} // namespace blasgpu::cuda
