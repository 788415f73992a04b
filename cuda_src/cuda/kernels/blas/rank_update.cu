// The rank-update family: adds one or two outer products to what a matrix stores.
#include "cuda/kernels/sheet.cuh"

namespace blasgpu::cuda {
namespace {

// Adds alpha along(i) across(j) to element i of run j.
template <class T>
struct Term {
    Factor<T> alpha;
    Vector<T> along, across;

    explicit Term(const Operation &update)
        : alpha(update.alpha), along(update.c.matrix.row_major ? update.second_factor() : update.a),
          across(update.c.matrix.row_major ? update.a : update.second_factor()) {}
};

template <class T>
using SheetOf = Sheet<sizeof(T) <= 8 ? 4 : 2, sizeof(T) <= 4 ? 4 : 2>;

template <class T, class... Terms>
__global__ void __launch_bounds__(kBlockThreads, 4)
    rank_update(Stored<T> a, SheetOf<T> sheet, Terms... terms) {
    constexpr int places = SheetOf<T>::kPlaces, runs = SheetOf<T>::kRuns;
    follow_previous_kernel();
    const auto patch = sheet.patch(a.runs);
    if (patch.is_empty() || (is_zero(terms.alpha.get()) || ...)) return;

    T values[runs][places];
    patch.for_each([&](int p, int r) {
        values[r][p] = load_if(patch.holds(p, r), a.data + patch.offset(p, r));
    });
    const auto add_term = [&](const Term<T> &term) {
        T along[places], across[runs];
#pragma unroll
        for (int p = 0; p < places; ++p)
            along[p] = term.along.get_if(patch.place(p) < a.runs.length, patch.place(p));
#pragma unroll
        for (int r = 0; r < runs; ++r)
            across[r] = scale(term.alpha.get(),
                              term.across.get_if(patch.run(r) < a.runs.count, patch.run(r)));
        patch.for_each(
            [&](int p, int r) { values[r][p] = multiply_add(along[p], across[r], values[r][p]); });
    };
    (add_term(terms), ...);
    patch.for_each([&](int p, int r) {
        const bool is_real = a.structure == Structure::kHermitian && patch.place(p) == patch.run(r);
        store_if(patch.holds(p, r), a.data + patch.offset(p, r), real_if(is_real, values[r][p]));
    });
}

} // namespace

void queue_rank_update(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        const Stored<T> a(operation.c);
        const SheetOf<T> sheet(a.runs);
        if (operation.kind == Kind::kRank1)
            launch<rank_update<T, Term<T>>>(pass, sheet.blocks(), a, sheet, Term<T>(operation));
        else
            launch<rank_update<T, Term<T>, Term<T>>>(pass, sheet.blocks(), a, sheet,
                                                     Term<T>(operation),
                                                     Term<T>(operation.second_term()));
    });
    pass.outcome.method = "rank-update";
}

} // namespace blasgpu::cuda
