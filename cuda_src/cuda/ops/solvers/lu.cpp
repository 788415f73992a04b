#include "cuda/ops/solvers/lu.hpp"

#include "cuda/kernels/solvers/launches.hpp"
#include "cuda/ops/solvers/steps.hpp"

namespace blasgpu::cuda {
namespace {

// Columns are counted in the whole matrix. A range of them is factored from its diagonal down.
struct Lu {
    Pass &pass;
    const Matrix &a, &pivots, &info;

    // As `factor`, but it finishes one band of rows after another, which can then leave the GPU.
    void factor_all() const {
        const int64_t order = std::min(a.rows, a.cols);
        for (int64_t first = 0, end; first < order; first = end) {
            end = is_panel(first, order) ? order : first + first_half(order - first);
            factor(first, end);
            if (first > 0) queue_swaps(pass, {pivots, first, end - first}, columns(0, first));
            if (pass.crossing)
                pass.crossing->release(first, 0, end < order ? end - first : kRest, end);
            if (end < a.cols) update(first, end, a.cols);
            if (pass.crossing) pass.crossing->release(first, end, end - first, kRest);
        }
    }

private:
    void factor(int64_t first, int64_t end) const {
        if (is_panel(first, end)) return factor_panel(first, end);
        const int64_t middle = first + first_half(end - first);
        factor(first, middle);
        update(first, middle, end);
        factor(middle, end);
        queue_swaps(pass, {pivots, middle, end - middle}, columns(first, middle));
    }

    // Brings the columns from `middle` to `end` up to date with those from `first` to `middle`.
    void update(int64_t first, int64_t middle, int64_t end) const {
        // The kernels for doubles keep one running sum, whose error grows with its length.
        const int64_t step = is_double(a.type) ? 2048 : middle - first;
        const Matrix later = columns(middle, end);
        if (pass.crossing) pass.crossing->await_columns(end);
        queue_swaps(pass, {pivots, first, middle - first}, later);
        for (int64_t j = first; j < middle; j += step) {
            const int64_t depth = std::min(step, middle - j);
            solve_left(pass, lower(a.block(j, j, depth, depth), true),
                       later.block(j, 0, depth, kRest));
            update_below(j, depth, later);
        }
    }

    void update_below(int64_t first, int64_t depth, const Matrix &later) const {
        subtract_product(pass, a.block(first + depth, first, kRest, depth),
                         later.block(first, 0, depth, kRest),
                         later.block(first + depth, 0, kRest, kRest));
    }

    Matrix columns(int64_t first, int64_t end) const {
        return a.block(0, first, kRest, end - first);
    }

    // A panel passes through memory once for each strip, so it has to stay in the cache. In return,
    // it needs fewer launches than a recursion.
    bool is_panel(int64_t first, int64_t end) const {
        constexpr int64_t most_columns = 256, most_bytes = 24 << 20;
        const Matrix panel = a.block(first, first, kRest, end - first);
        return panel.cols <= StripPlan::most_width(size_of(a.type)) ||
               (panel.cols <= most_columns && panel.bytes() <= most_bytes);
    }

    void factor_panel(int64_t first, int64_t end) const {
        if (pass.crossing) pass.crossing->await_columns(end);
        for (int64_t j = first; j < end;) {
            const StripPlan plan(a.block(j, j, kRest, end - j), 0, pass.settings, pass.gpu);
            queue_lu_strip(pass, plan,
                           {a.block(j, first, kRest, end - first), j - first,
                            pivots.block(j, 0, plan.width, 1), info, j});
            update_below(j, plan.width, columns(j + plan.width, end));
            j += plan.width;
        }
    }
};

// A band of the inverse's rows needs only the rows of U from there on, and can take their place.
void invert_upper(Pass &pass, const Matrix &a) {
    const int64_t step = std::min(columns_that_fit(pass, a, a.rows, 0.3), a.rows);
    const Matrix spare = take_matrix(pass, a, a.rows, step).transposed();
    for (int64_t i = 0; i < a.rows; i += step) {
        const Matrix rest = a.block(i, i, kRest, kRest), band = rest.block(0, 0, step, kRest);
        const Matrix inverse = spare.block(0, 0, band.rows, band.cols);
        set_to_identity(pass, inverse);
        solve_right(pass, upper(rest), inverse);
        copy(pass, Operand::general(inverse), upper(band));
    }
}

// a = (its upper triangle) L^-1. From right to left, L makes way a panel at a time.
void divide_by_lower(Pass &pass, const Matrix &a) {
    const int64_t step = std::min(columns_that_fit(pass, a, a.rows, 0.3), a.rows);
    const Matrix spare = take_matrix(pass, a, a.rows, step);
    for (int64_t j = (a.cols - 1) / step * step; j >= 0; j -= step) {
        const Operand stored = lower(a.block(j, j, kRest, step), true);
        const int64_t width = stored.cols();
        const Matrix l = spare.block(0, 0, stored.rows(), width), x = a.block(0, j, kRest, width);
        copy(pass, stored, Operand::general(l));
        clear(pass, stored);
        subtract_product(pass, a.block(0, j + width, kRest, kRest), l.block(width, 0, kRest, width),
                         x);
        solve_right(pass, lower(l.block(0, 0, width, width), true), x);
    }
}

} // namespace

void factor_lu(Pass &pass, const Matrix &a, const Matrix &pivots, const Matrix &info) {
    pass.tolerance = Tolerance::kTight;
    Lu{pass, a, pivots, info}.factor_all();
    pass.tolerance = Tolerance::kUsual;
}

void solve_lu(Pass &pass, const Matrix &a, const Matrix &pivots, bool transposed, const Matrix &b) {
    const Swaps swaps{pivots, 0, a.rows, transposed};
    const Matrix factors = transposed ? a.transposed() : a;
    if (!transposed) queue_swaps(pass, swaps, b);
    solve_left(pass, lower(factors, !transposed), b);
    solve_left(pass, upper(factors, transposed), b);
    if (transposed) queue_swaps(pass, swaps, b);
}

void invert_lu(Pass &pass, const Matrix &a, const Matrix &pivots) {
    pass.in_scope([&] { invert_upper(pass, a); });
    pass.in_scope([&] { divide_by_lower(pass, a); });
    queue_swaps(pass, {pivots, 0, a.rows, true}, a.transposed());
}

} // namespace blasgpu::cuda
