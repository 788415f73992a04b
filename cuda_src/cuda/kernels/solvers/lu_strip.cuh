// LU of a strip. Each block's letter has its best nominee for the pivot together with that whole
// row, so one exchange serves a column.
#pragma once

#include "cuda/kernels/solvers/elimination.cuh"
#include "cuda/kernels/solvers/lu_panel.cuh"

namespace blasgpu::cuda {

// A thread keeps to the same rows throughout. The number of warps is a power of two.
template <class T, class Team>
__global__ void __launch_bounds__(kMostStripThreads, 1)
    lu_strip(const BLASGPU_GRID_CONSTANT typename Team::Setup setup,
             const BLASGPU_GRID_CONSTANT Strip<T> strip, const BLASGPU_GRID_CONSTANT Panel<T> panel,
             Items<int64_t> pivots, Items<int64_t> info, int64_t first) {
    __shared__ Outbox<T> outbox;
    __shared__ UnitLower<T> top;
    __shared__ Letter<T> of_group[kGroup];
    __shared__ Nominee<T> of_warps[kMostStripWarps];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    const Team team(setup);
    const Slab<T> slab(strip, team.rank, team.slab());
    follow_previous_kernel();
    slab.load(strip.a.item(team.item));

    Nominee<T> own{};
    for (int row = threadIdx.x; row < slab.rows; row += blockDim.x)
        own.keep_better(
            Nominee<T>::of(slab(row, 0), slab.first_row + row, slab.first_row + row == 0));
    const auto offer_in = [](const Letter<T> &letter) {
        return reinterpret_cast<const Nominee<T> &>(letter.note);
    };

    int failed = 0, pivot_of_lane = 0;
    const bool has_column = lane < slab.width;
#pragma unroll 1
    for (int j = 0; j < slab.width; ++j) {
        own = own.best_of_lanes();
        if (lane == 0) of_warps[warp] = own;
        __syncthreads();
        if (warp == 0) {
            const Nominee<T> best = (lane < warps ? of_warps[lane] : Nominee<T>{}).best_of_lanes();
            if (has_column && best.size) outbox.own[lane] = slab(best.row() - slab.first_row, lane);
            if (lane == 0) reinterpret_cast<Nominee<T> &>(outbox.own.note) = best;
        }
        if (warp == warps - 1 && team.rank == 0 && has_column)
            outbox.diagonal[lane] = slab(j, lane);
        const Letter<T> *letters = team.exchange(j, outbox, slab.packs);

        Nominee<T> best = lane < team.size ? offer_in(letters[lane]) : Nominee<T>{};
        if constexpr (Team::kMayExceedWarp)
            for (int block = lane + 32; block < team.size; block += 32)
                best.keep_better(offer_in(letters[block]));
        const int chosen = best.best_of_lanes().row(), owner = strip.rows_each.quotient(chosen);
        const Letter<T> &u = letters[owner];
        const T value = u[j];
        if (chosen != j && owner == team.rank &&
            ((chosen - slab.first_row) / 32 & (warps - 1)) == warp && has_column)
            slab(chosen - slab.first_row, lane) = letters[team.size][lane];
        // The last warp has the fewest rows.
        if (warp == warps - 1 && has_column) {
            const T element = row_of_u(j, lane, u, of_group);
            if (team.rank == 0) slab(j, lane) = element;
            if (lane < j) top(j, lane) = element;
        }
        __syncwarp();
        if (lane == j) pivot_of_lane = chosen;
        if (is_zero(value) && !failed) failed = j + 1;

        own = eliminate(slab, j, Pivot<T>(is_zero(value) ? number<T>(1) : value), u, of_group);
    }
    __syncthreads();
    slab.store(strip.a.item(team.item));
    panel.swap_and_solve(team.item, pivot_of_lane, top, team.rank * warps + warp,
                         team.size * warps);
    if (team.rank == 0 && threadIdx.x < slab.width)
        *pivots.item(team.item).at(lane) = first + pivot_of_lane + 1;
    if (team.rank == 0 && threadIdx.x == 0) report(info.item(team.item).data, first, failed);
    team.part();
}

template <template <class> class Team>
void launch_lu_strip(Pass &pass, const StripPlan &plan, const LuStep &step) {
    // A team has spare warps for the rest of the panel.
    const int threads = 1 << ceil_log2(std::clamp(plan.rows_each, step.panel.count > 1 ? 32 : 256,
                                                  kMostStripThreads));
    with_blas_type(step.panel.type, [&](auto value) {
        using T = decltype(value);
        Team<T>::template launch<lu_strip<T, Team<T>>>(
            pass, plan, step.panel.count, threads, Strip<T>(plan, step.strip(plan.width)),
            Panel<T>{Items<T>(step.panel), int(step.left), plan.width}, Items<int64_t>(step.pivots),
            Items<int64_t>(step.info), step.first);
    });
}

} // namespace blasgpu::cuda
