// Stands in for cuda/kernels/solvers, and checks what cuda/ops/solvers promises those kernels.
#include "base/problems/solver_operands.hpp"
#include "cuda/kernels/routines.hpp"
#include "cuda/kernels/solvers/launches.hpp"
#include "gpu/launch.hpp"
#include "gpu/memory.hpp"
#include "gpu/solvers.hpp"
#include "support/check.hpp"

namespace blasgpu::cuda {
namespace {

using simulated::reach;
using simulated::seen;

Elements item_of(const Matrix &x, int64_t item) { return reach(x.items(item, 1)); }

void check_input(const Matrix &x, int64_t count = 1) {
    CHECK(!x.empty() && !x.on_host() && x.plain() && x.address() % size_of(x.type) == 0);
    CHECK(x.count == count || x.count == 1);
}

void check_output(const Matrix &x, int64_t count) {
    check_input(x, count);
    CHECK(x.count == count && !x.conjugated);
}

// A rehearsal's addresses are made up.
void check_apart(const Pass &pass, const Matrix &x, const Matrix &y) {
    CHECK(pass.is_rehearsal || !share_bytes(x, y));
}

void note_info(const Matrix &info, int64_t item, int64_t first, int64_t within_block) {
    const Elements cell = item_of(info, item);
    if (first == 0 || cell.get(0, 0) == 0.0)
        cell.set(0, 0, double(within_block ? first + within_block : 0));
}

void begin_strip(Pass &pass, const StripPlan &plan, const Matrix &strip, int spare_columns) {
    const int64_t element = size_of(strip.type);
    check_output(strip, strip.count);
    CHECK(plan.width == strip.cols && strip.cols <= strip.rows);
    CHECK(plan.width <= StripPlan::most_width(element));
    CHECK(int64_t(plan.blocks) * plan.rows_each >= strip.rows);
    CHECK(plan.blocks <=
          (plan.is_cluster ? StripPlan::kMostClusterBlocks : pass.gpu.multiprocessors));
    CHECK(plan.slab_bytes >= (plan.width + spare_columns) * element * plan.rows_each);
    CHECK(!plan.is_in_shared_memory || plan.slab_bytes <= pass.gpu.shared_bytes);
    CHECK(!plan.is_cluster || (plan.is_in_shared_memory && pass.gpu.is_hopper()));
    CHECK(strip.count == 1 || (plan.blocks == 1 && strip.rows <= kMostRowsInBatch));

    const int64_t slabs = plan.is_in_shared_memory ? 0 : plan.blocks * strip.count;
    const int64_t letters = plan.is_cluster || plan.blocks == 1 ? 0 : 2 * plan.blocks;
    const int64_t bytes = slabs * plan.slab_bytes + letters * 2 * (plan.width + 2) * element;
    char *scratch = pass.borrow(bytes);
    if (pass.is_rehearsal) return;
    spoil(pass.queue.stream(), scratch, bytes);
    ++seen.strips;
    seen.strips_in_clusters += plan.is_cluster, seen.strips_in_workspace += slabs > 0;
}

} // namespace

void queue_lu_strip(Pass &pass, const StripPlan &plan, const LuStep &step) {
    const Matrix strip = step.strip(plan.width);
    begin_strip(pass, plan, strip, 0);
    check_output(step.pivots, strip.count), check_output(step.info, strip.count);
    CHECK(step.pivots.rows == strip.cols);
    queue_for_items(pass, strip, [=](int64_t item) {
        const Elements pivots = item_of(step.pivots, item);
        note_info(step.info, item, step.first,
                  simulated::factor_lu(item_of(strip, item), pivots, step.first));
        const Matrix panel = step.panel.items(item, 1);
        const Matrix right = panel.block(0, step.left + strip.cols, panel.rows, panel.cols);
        for (const Matrix &others : {panel.block(0, 0, panel.rows, step.left), right})
            for (int64_t row = 0; row < strip.cols && !others.empty(); ++row)
                simulated::swap_rows(reach(others), row, pivots, step.first);
        if (right.empty()) return;
        simulated::substitute(
            triangle_of(panel.block(0, step.left, strip.cols, strip.cols), true, true),
            right.block(0, 0, strip.cols, right.cols));
    });
}

void queue_swaps(Pass &pass, const Swaps &swaps, const Matrix &b) {
    check_output(b, b.count), check_input(swaps.pivots, b.count);
    check_apart(pass, b, swaps.pivots);
    CHECK(swaps.first >= 0 && swaps.count > 0);
    CHECK(swaps.first + swaps.count <= std::min(swaps.pivots.rows, b.rows));
    const int64_t list_bytes = swaps.count > 32 ? 16 * swaps.count * b.count : 0;
    char *list = pass.borrow(list_bytes);
    if (!pass.is_rehearsal) spoil(pass.queue.stream(), list, list_bytes);
    queue_for_items(pass, b, [=](int64_t item) {
        const Elements x = item_of(b, item), pivots = item_of(swaps.pivots, item);
        for (int64_t turn = 0; turn < swaps.count; ++turn) {
            const int64_t row = swaps.first + (swaps.is_reversed ? swaps.count - 1 - turn : turn);
            simulated::swap_rows(x, row, pivots);
        }
    });
}

void queue_cholesky_block(Pass &pass, const Matrix &block, const Matrix &info, int64_t first) {
    check_output(block, block.count), check_output(info, block.count);
    CHECK(block.rows == block.cols && block.rows <= most_block_order(size_of(block.type)));
    seen.cholesky_blocks += !pass.is_rehearsal;
    queue_for_items(pass, block, [=](int64_t item) {
        note_info(info, item, first, simulated::factor_cholesky(item_of(block, item)));
    });
}

void queue_qr_strip(Pass &pass, const StripPlan &plan, const Matrix &strip, const Matrix &tau,
                    const Matrix &v, const Matrix &s) {
    begin_strip(pass, plan, strip, kSpareQrColumns);
    check_output(strip, 1), check_output(tau, 1);
    CHECK(tau.rows == strip.cols && v.empty() == s.empty());
    queue_work(pass, [=] { simulated::factor_qr(reach(strip), reach(tau)); });
    if (v.empty()) return;
    check_output(v, 1), check_output(s, 1);
    CHECK(v.rows == strip.rows && v.cols == strip.cols && s.rows == v.cols && s.cols == v.cols);
    queue_work(pass, [=] { simulated::spell_out_reflectors(reach(strip), reach(v), reach(s)); });
    queue_reciprocals_to_diagonal(pass, tau, s);
}

void queue_reciprocals_to_diagonal(Pass &pass, const Matrix &tau, const Matrix &s) {
    check_input(tau), check_output(s, 1);
    CHECK(tau.rows == s.rows && s.rows == s.cols);
    queue_work(pass, [=] { simulated::set_diagonal_to_reciprocals(reach(tau), reach(s)); });
}

void queue_find_zero_on_diagonal(Pass &pass, const Matrix &a, const Matrix &info) {
    if (!a.empty()) check_input(a, info.count);
    check_output(info, info.count), check_apart(pass, a, info);
    CHECK(a.rows == a.cols);
    queue_for_items(pass, info, [=](int64_t item) {
        note_info(info, item, 0, simulated::first_zero_on_diagonal(item_of(a, item)));
    });
}

void queue_restore_if_failed(Pass &pass, const Matrix &saved, const Matrix &b, const Matrix &info) {
    check_output(saved, b.count), check_output(b, info.count), check_input(info, b.count);
    CHECK(saved.rows == b.rows && saved.cols == b.cols);
    queue_for_items(pass, b, [=](int64_t item) {
        const Elements from = item_of(saved, item), to = item_of(b, item);
        if (item_of(info, item).get(0, 0) != 0.0)
            to.for_each([&](int64_t row, int64_t col) { to.set(row, col, from.get(row, col)); });
    });
}

void queue_clear_if_no_rank(Pass &pass, const Matrix &r, const Matrix &b, const Matrix &info) {
    check_input(r), check_output(info, 1);
    if (!b.empty()) check_output(b, 1);
    queue_work(pass, [=] {
        const Elements triangle = reach(r), x = reach(b), cell = reach(info);
        bool has_rank = cell.get(0, 0) != 1.0;
        triangle.for_each(
            [&](int64_t i, int64_t j) { has_rank |= i <= j && triangle.get(i, j) != 0.0; });
        if (has_rank) return;
        x.for_each([&](int64_t row, int64_t col) { x.set(row, col, 0); });
        cell.set(0, 0, 0);
    });
}

void queue_small_problem(Pass &pass, const SolverProblem &problem) {
    const int64_t count = item_count(problem);
    CHECK(problem.a.rows == problem.a.cols && problem.a.rows <= kMostSmallOrder);
    const auto operands = operands_of(problem);
    for (const Operand &x : operands) {
        if (x.empty()) continue;
        check_input(x.matrix, count);
        CHECK(!x.is_written || x.matrix.count == count);
        for (const Operand &y : operands)
            if (&x != &y && x.is_written && y.is_general()) check_apart(pass, x.matrix, y.matrix);
    }
    queue_work(pass, [=] {
        for (int64_t item = 0; item < count; ++item)
            simulated::solve_small_problem(items_of(problem, item, 1));
    });
}

} // namespace blasgpu::cuda
