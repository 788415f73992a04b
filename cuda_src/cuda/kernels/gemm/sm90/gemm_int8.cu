// Queues the kernels of a double product on INT8 tensor cores. The host cannot know what the guard
// will decide, so all of them run, and some find nothing to do.
#include "cuda/kernels/gemm/sm90/int8_recipes.cuh"
#include "cuda/kernels/gemm/sm90/launchers.hpp"

namespace blasgpu::cuda::sm90 {
namespace {

using int8::PackedLines;

PackedLines take_lines(char *&room, int64_t tiles, int64_t k_blocks, int planes) {
    const int lines = tiles * int8::kTileLines;
    return {take<int8::Block>(room, lines / kBlockLines * k_blocks * planes), 0, lines,
            int(k_blocks)};
}

int8::Survey take_survey(char *&room, const Int8Plan &plan, int64_t tiles) {
    return {take_lines(room, tiles, plan.sample_blocks, 1),
            take<int>(room, tiles * int8::kTileLines * int8::kLevels),
            take<int8::Traits>(room, tiles * int8::kBundlesInTile)};
}

int8::Guard take_guard(char *&room, const Int8Plan &plan) {
    static_assert(int8::kLevels * sizeof(int) + sizeof(int8::Traits) / 8 <=
                  Int8Plan::kLineNoteBytes);
    static_assert(sizeof(int8::LeastSums) + 1 + sizeof(ListedTile) <= Int8Plan::kTileNoteBytes);
    int8::Guard guard;
    guard.verdict = take<int8::Verdict>(room, 1); // first, so that the next launch can count on
    guard.a = take_survey(room, plan, plan.down);
    guard.b = plan.b_is_a ? guard.a : take_survey(room, plan, plan.across);
    guard.least_sums = take<int8::LeastSums>(room, plan.down * plan.across);
    guard.levels = take<uint8_t>(room, plan.down * plan.across);
    guard.lists = take<ListedTile>(room, plan.down * plan.across);
    return guard;
}

} // namespace

Fallbacks launch_int8(const KernelCall &call) {
    const Gemm &gemm = call.gemm;
    const Int8Plan plan(gemm, call.choice.partial_bytes());
    char *room = call.packed;
    const int8::Guard guard = take_guard(room, plan);
    int8::launch_survey(call, plan, guard);
    launch_main_loop<SampleRecipe>(call, {guard.a.sample, guard.b.sample, guard.least_sums},
                                   plan.down * plan.across);
    int8::launch_judge(call, plan, guard);

    const int planes = int8::kMostModuli * plan.reals;
    const bool cuts_a = plan.has_panels_of_a();
    const PackedLines whole = take_lines(room, plan.short_tiles(), plan.k_blocks, planes);
    PackedLines part =
        plan.b_is_a ? whole : take_lines(room, plan.panel_tiles, plan.k_blocks, planes);
    part.plane_flip = plan.b_is_a && gemm.a.conjugated != gemm.b.conjugated;
    auto *residues = take<int8::TileResidues>(room, plan.short_tiles() * plan.panel_tiles * planes);
    int8::launch_pack(call, plan, guard, !cuts_a, whole);
    for (int index = 0; index < plan.panels(); ++index) {
        const int64_t first = index * plan.panel_tiles;
        const int64_t width = std::min(plan.panel_tiles, plan.long_tiles() - first);
        if (!plan.b_is_a) {
            part.first_line = first * int8::kTileLines, part.lines = width * int8::kTileLines;
            int8::launch_pack(call, plan, guard, cuts_a, part);
        }
        const int8::Panel panel{index,         unsigned(width * plan.short_tiles()),     plan.reals,
                                guard.verdict, guard.lists + first * plan.short_tiles(), residues};
        launch_main_loop<ResidueRecipe>(
            call,
            {cuts_a ? part : whole, cuts_a ? whole : part, panel, int8::tables_for(plan).moduli},
            int64_t(panel.most_tiles) * planes);
        int8::launch_rebuild(call, plan, guard, panel);
    }
    launch_fp64_mma(call);
    return {&guard.verdict->refused_tiles, plan.tiles(call.choice.triangle)};
}

} // namespace blasgpu::cuda::sm90
