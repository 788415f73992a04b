// Which layouts of a batch are taken, and how copies see them.
#include <set>

#include "base/matrix.hpp"
#include "support/product.hpp"

namespace {

blasgpu::Matrix batch(int64_t rows, int64_t cols, int64_t ld, int64_t count, int64_t stride) {
    static float memory[1000];
    blasgpu::Matrix x{memory, BLASGPU_TYPE_F32, rows, cols, ld};
    x.count = count, x.stride = stride;
    return x;
}

// The rows, columns and items of a copy into a dense batch.
std::array<int64_t, 3> sides_of_copy(const blasgpu::Matrix &from) {
    const blasgpu::Copy copy(from, from.dense_at(from.data, from.type, from.device));
    CHECK(copy.to.dense());
    CHECK(copy.from.rows == copy.to.rows && copy.from.cols == copy.to.cols);
    return {copy.from.rows, copy.from.cols, copy.from.count};
}

bool has_distinct_elements(const Elements &x) {
    std::set<const char *> addresses;
    x.for_each([&](int64_t row, int64_t col) { addresses.insert(x.at(row, col)); });
    return int64_t(addresses.size()) == x.rows * x.cols * x.count;
}

} // namespace

CASE(a_copy_takes_items_as_runs_where_it_can) {
    using Sides = std::array<int64_t, 3>;
    CHECK(sides_of_copy(batch(2, 3, 2, 5, 6)) == (Sides{30, 1, 1}));
    CHECK(sides_of_copy(batch(2, 3, 2, 5, 7)) == (Sides{6, 5, 1}));
    CHECK(sides_of_copy(batch(2, 3, 2, 5, -6)) == (Sides{6, 5, 1}));
    CHECK(sides_of_copy(batch(2, 3, 4, 5, 12)) == (Sides{2, 15, 1}));
    CHECK(sides_of_copy(batch(1, 3, 4, 5, 13)) == (Sides{3, 5, 1}));
    CHECK(sides_of_copy(batch(2, 3, 4, 5, 13)) == (Sides{2, 3, 5}));
}

CASE(an_output_is_refused_just_when_its_items_share_an_element) {
    const Context context;
    context.set("backend", "cpu");
    const Operand room(1000, 1);
    Random random(1);
    int taken = 0, refused = 0;
    for (int turn = 0; turn < 4000; ++turn) {
        trying = "turn " + std::to_string(turn);
        Operand d = room.block(500, 0, random.between(1, 4), random.between(1, 4));
        d.count = random.between(2, 4), d.stride = random.between(-20, 20);
        d.down = random.pick({1, 1, -1, 2, 3});
        d.along = (d.rows * std::abs(d.down) + random.below(12)) * random.pick({1, -1});
        if (random.one_in(2)) d = d.transposed();
        Product product(Operand(d.rows, 2, {}, d.count), Operand(2, d.cols, {}, d.count), d, d);
        if (has_distinct_elements(d)) {
            product.run(context), ++taken;
        } else {
            CHECK(product.call(context) == BLASGPU_ERROR_INVALID_ARGUMENT);
            CHECK(error_has("c_batch_stride is ") && error_has("batch_count = "));
            ++refused;
        }
    }
    CHECK(taken > 500 && refused > 500);
}

CASE(a_batch_that_shares_a_is_right_as_one_wide_product) {
    const Context context;
    context.set("backend", "cpu");
    for (const int padding : {0, 3}) {
        const Storage storage{Where::kPageable, BLASGPU_TYPE_F32, false, 1, padding};
        for (const int64_t n : {1, 5})
            Product({4, n, 3, 50}, kShared, storage, storage).run(context);
    }
}

CASE(a_batch_of_several_groups_is_right_on_the_cpu) {
    const Context context;
    context.set("backend", "cpu");
    const Storage halves{Where::kPageable, BLASGPU_TYPE_F16};
    for (const Storage &b : {halves, kShared}) {
        Product product({7, 6, 5, 1000}, halves, b, halves);
        product.compute_type = BLASGPU_TYPE_F16;
        product.run(context);
    }
}
