// Queues the kernels of a double product on INT8 tensor cores. The host cannot know what the guard
// will decide, so all of them run, and some find nothing to do.
#include "cuda/kernels/gemm/int8/products.cuh"

namespace blasgpu::cuda::int8 {
namespace {

PackedLines take_lines(char *&room, int64_t tiles, int64_t k_blocks, int planes) {
    const int lines = tiles * kTileLines;
    return {take<Block>(room, lines / kBlockLines * k_blocks * planes), 0, lines, int(k_blocks)};
}

Survey take_survey(char *&room, const Int8Plan &plan, int64_t tiles) {
    return {take_lines(room, tiles, plan.sample_blocks, 1),
            take<int>(room, tiles * kTileLines * kLevels),
            take<Traits>(room, tiles * kBundlesInTile)};
}

Guard take_guard(char *&room, const Int8Plan &plan) {
    static_assert(kLevels * sizeof(int) + sizeof(Traits) / 8 <= Int8Plan::kLineNoteBytes);
    static_assert(sizeof(LeastSums) + 1 + sizeof(ListedTile) <= Int8Plan::kTileNoteBytes);
    Guard guard;
    guard.verdict = take<Verdict>(room, 1); // first, so that the next launch can count on
    guard.a = take_survey(room, plan, plan.down);
    guard.b = plan.b_is_a ? guard.a : take_survey(room, plan, plan.across);
    guard.least_sums = take<LeastSums>(room, plan.down * plan.across);
    guard.levels = take<uint8_t>(room, plan.down * plan.across);
    guard.lists = take<ListedTile>(room, plan.down * plan.across);
    return guard;
}

} // namespace

Fallbacks launch_product(const KernelCall &call, const TensorCores &cores) {
    const Gemm &gemm = call.gemm;
    const Int8Plan plan(gemm, call.choice.partial_bytes());
    char *room = call.packed;
    const Guard guard = take_guard(room, plan);
    launch_survey(call, plan, guard);
    cores.multiply_samples(call, {guard.a.sample, guard.b.sample, guard.least_sums},
                           plan.down * plan.across);
    launch_judge(call, plan, guard);

    const int planes = kMostModuli * plan.reals;
    const bool cuts_a = plan.has_panels_of_a();
    const PackedLines whole = take_lines(room, plan.short_tiles(), plan.k_blocks, planes);
    PackedLines part =
        plan.b_is_a ? whole : take_lines(room, plan.panel_tiles, plan.k_blocks, planes);
    part.plane_flip = plan.b_is_a && gemm.a.conjugated != gemm.b.conjugated;
    auto *residues = take<TileResidues>(room, plan.short_tiles() * plan.panel_tiles * planes);
    launch_pack(call, plan, guard, !cuts_a, whole);
    for (int index = 0; index < plan.panels(); ++index) {
        const int64_t first = index * plan.panel_tiles;
        const int64_t width = std::min(plan.panel_tiles, plan.long_tiles() - first);
        if (!plan.b_is_a) {
            part.first_line = first * kTileLines, part.lines = width * kTileLines;
            launch_pack(call, plan, guard, cuts_a, part);
        }
        const Panel panel{index,         unsigned(width * plan.short_tiles()),     plan.reals,
                          guard.verdict, guard.lists + first * plan.short_tiles(), residues};
        cores.multiply_residues(
            call, {cuts_a ? part : whole, cuts_a ? whole : part, panel, tables_for(plan).moduli},
            int64_t(panel.most_tiles) * planes);
        launch_rebuild(call, plan, guard, panel);
    }
    cores.multiply_in_fp64(call);
    return {&guard.verdict->refused_tiles, plan.tiles(call.choice.triangle)};
}

} // namespace blasgpu::cuda::int8
