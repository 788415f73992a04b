#include "cuda/ops/solvers/qr.hpp"

#include "cuda/kernels/solvers/launches.hpp"
#include "cuda/ops/solvers/steps.hpp"

namespace blasgpu::cuda {
namespace {

// The product of some reflectors, which is I - v s^-1 v^H for the upper triangle s. Unlike LAPACK's
// T, which is its inverse, s takes no more than one product to form.
struct Reflectors {
    Matrix v, s;

    // Those from `first` on, without the rows that they leave alone.
    Reflectors part(int64_t first, int64_t count, int64_t rows = kRest) const {
        return {v.block(first, first, rows, count), s.block(first, first, count, count)};
    }

    Reflectors conjugated_if(bool wanted) const {
        return {v.conjugated_if(wanted), s.conjugated_if(wanted)};
    }

    // Below its first `filled` rows, c holds zeros.
    void apply(Pass &pass, bool is_adjoint, const Matrix &c, int64_t filled = kRest) const {
        if (c.empty()) return;
        pass.in_scope([&] {
            const int64_t step = std::min(columns_that_fit(pass, c, v.cols, 0.5), c.cols);
            const Matrix spare = take_matrix(pass, c, v.cols, step);
            for (int64_t col = 0; col < c.cols; col += step) {
                const Matrix part = c.block(0, col, kRest, step);
                const Matrix w = spare.block(0, 0, kRest, part.cols);
                set_to_product(pass, adjoint(v.block(0, 0, filled, kRest)),
                               part.block(0, 0, filled, kRest), w);
                solve_left(pass, is_adjoint ? lower(adjoint(s)) : upper(s), w);
                subtract_product(pass, v, w, part);
            }
        });
    }
};

// Room for the reflectors of one panel. Wide panels make for efficient products, but their s costs
// work that narrow ones save.
Reflectors take_reflectors(Pass &pass, const Matrix &a, int64_t count) {
    const int64_t most = is_double(a.type) ? 512 : 1024;
    const int64_t good = std::clamp<int64_t>(int64_t(1) << floor_log2(count / 16), 128, most);
    const int64_t width = std::min({count, good, columns_that_fit(pass, a, a.rows + good, 0.6)});
    return {take_matrix(pass, a, a.rows, width), take_matrix(pass, a, width, width)};
}

// Spells out the reflectors that a factored panel stores.
Reflectors load(Pass &pass, const Reflectors &room, const Matrix &panel, const Matrix &tau) {
    const Reflectors loaded = room.part(0, panel.cols, panel.rows);
    copy(pass, lower(panel, true), Operand::general(loaded.v));
    set_to_product(pass, adjoint(loaded.v), loaded.v, loaded.s);
    queue_reciprocals_to_diagonal(pass, tau, loaded.s);
    return loaded;
}

StripPlan plan_strip(const Pass &pass, const Matrix &a) {
    return {a, kSpareQrColumns, pass.settings, pass.gpu};
}

// Fills `into`, whose v must hold zeros above its diagonal. Its s is whole only if `is_applied`.
void factor_panel(Pass &pass, const Matrix &a, const Matrix &tau, const Reflectors &into,
                  bool is_applied) {
    if (const StripPlan plan = plan_strip(pass, a); plan.width == a.cols) {
        const Reflectors wanted = is_applied ? into : Reflectors{};
        return queue_qr_strip(pass, plan, a, tau, wanted.v, wanted.s);
    }
    const int64_t half = first_half(a.cols);
    const Reflectors left = into.part(0, half), right = into.part(half, kRest);
    factor_panel(pass, a.block(0, 0, kRest, half), tau.block(0, 0, half, 1), left, true);
    left.apply(pass, true, a.block(0, half, kRest, kRest));
    factor_panel(pass, a.block(half, half, kRest, kRest), tau.block(half, 0, kRest, 1), right,
                 is_applied);
    if (is_applied)
        set_to_product(pass, adjoint(left.v.block(half, 0, kRest, kRest)), right.v,
                       into.s.block(0, half, half, kRest));
}

} // namespace

void factor_qr(Pass &pass, const Matrix &a, const Matrix &tau) {
    if (plan_strip(pass, a).width == a.cols) return factor_panel(pass, a, tau, {}, false);
    pass.in_scope([&] {
        const Reflectors room = take_reflectors(pass, a, tau.rows);
        const int64_t step = room.v.cols;
        clear(pass, upper(room.v.block(0, 0, step, step)));
        for (int64_t j = 0; j < tau.rows; j += step) {
            const int64_t width = std::min(step, tau.rows - j);
            const Matrix rest = a.block(j, j + width, kRest, kRest);
            const Reflectors panel = room.part(0, width, a.rows - j);
            factor_panel(pass, a.block(j, j, kRest, width), tau.block(j, 0, width, 1), panel,
                         !rest.empty());
            panel.apply(pass, true, rest);
        }
    });
}

// From the last panel to the first, each becomes columns of the identity, and is then reflected.
void form_q(Pass &pass, const Matrix &a, const Matrix &tau) {
    const int64_t count = tau.empty() ? 0 : tau.rows;
    const auto set_columns = [&](int64_t first, int64_t width) {
        clear(pass, Operand::general(a.block(0, first, first, width)));
        set_to_identity(pass, a.block(first, first, kRest, width));
    };
    set_columns(count, kRest);
    if (count == 0) return;
    const Reflectors room = take_reflectors(pass, a, count);
    const int64_t step = room.v.cols;
    for (int64_t j = (count - 1) / step * step; j >= 0; j -= step) {
        const Matrix own = a.block(j, j, kRest, std::min(step, count - j));
        const Reflectors panel = load(pass, room, own, tau.block(j, 0, step, 1));
        set_columns(j, own.cols);
        panel.apply(pass, false, own, own.cols);
        panel.apply(pass, false, a.block(j, j + own.cols, kRest, kRest));
    }
}

void apply_q(Pass &pass, const Matrix &a, const Matrix &tau, bool is_adjoint, const Matrix &b) {
    if (b.empty()) return;
    pass.in_scope([&] {
        const Reflectors room = take_reflectors(pass, a, a.cols);
        const int64_t step = room.v.cols, panels = ceil_div(a.cols, step);
        for (int64_t turn = 0; turn < panels; ++turn) {
            const int64_t j = step * (is_adjoint ? turn : panels - 1 - turn);
            load(pass, room, a.as_stored().block(j, j, kRest, step), tau.block(j, 0, step, 1))
                .conjugated_if(a.conjugated)
                .apply(pass, is_adjoint, b.block(j, 0, kRest, kRest));
        }
    });
}

} // namespace blasgpu::cuda
