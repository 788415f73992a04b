// A matrix times its own transpose, of which one triangle is computed and the other mirrored.
#include <algorithm>

#include "support/product.hpp"

namespace {

Product gram(const Operand &a, const Operand &d, blasgpu_type type = BLASGPU_TYPE_F32) {
    // C is not read.
    Product product(a, a.transposed(), Operand(d.rows, d.cols, kShared, d.count), d);
    product.compute_type = type;
    product.beta = 0;
    return product;
}

void check_mirrored(const Product &product) {
    const Operand &d = product.d;
    const bool is_hermitian =
        product.conjugates_a != product.conjugates_b && has_two_parts(product.a.type);
    d.for_each([&](int64_t row, int64_t col) {
        const Value opposite = d.get(col % d.cols, col / d.cols * d.cols + row);
        CHECK(d.get(row, col) == (is_hermitian ? conj(opposite) : opposite));
    });
}

Product random_gram(Random &random, bool on_host) {
    const blasgpu_type type = kFloatingTypes[random.below(std::size(kFloatingTypes))];
    const int64_t count = random.pick({1, 1, 1, 3, 30});
    const int longest = count == 1 ? 40 : count < 5 ? 24 : 6;
    const int64_t n = random.between(2, longest), k = random.between(1, 2 * longest);
    Storage input = random_storage(random, false, type),
            output = random_storage(random, true, type);
    // A call on device memory alone does not use the pipeline.
    if (input.where == Where::kDevice && (on_host || output.where == Where::kDevice))
        input.where = Where::kPinned;
    if (on_host) output.where = Where::kPageable;

    Product product = gram(Operand(n, k, input, count), Operand(n, n, output, count), type);
    product.conjugates_a = random.one_in(3), product.conjugates_b = random.one_in(3);
    if (has_two_parts(type) && product.conjugates_a == product.conjugates_b)
        product.alpha = {1, -2};
    product.relu = !has_two_parts(type) && random.one_in(3);
    return product;
}

// A dry run, on addresses with no memory behind them.
size_t uploads_of(const Context &context, int64_t n, int64_t k, bool is_gram) {
    const auto array = [](uintptr_t index) { return reinterpret_cast<float *>(index << 44); };
    gpu.dry_run = true, seen = {};
    CHECK(blasgpu_sgemm(context, BLASGPU_COL_MAJOR, BLASGPU_TRANS, BLASGPU_NO_TRANS, n, n, k, 1,
                        array(1), k, array(is_gram ? 1 : 2), k, 0, array(3),
                        n + 4) == BLASGPU_SUCCESS);
    CHECK(seen.downloaded == size_t(4 * n * n));
    return seen.uploaded;
}

} // namespace

CASE(random_mirrored_products_are_exact) {
    const Context context;
    int uncut = 0, kept = 0, reloaded = 0, in_slabs = 0, in_groups = 0, tiled_items = 0;
    for (int seed = 0; seed < 1000; ++seed) {
        trying = "seed " + std::to_string(seed);
        Random random(seed);
        gpu = {};
        gpu.order = random.below(1 << 20);
        gpu.multiply_add_rate = random.pick({1e4, 1e6, 1e8});
        gpu.grain.tile_unit = random.pick({2, 4, 8});
        Product product = random_gram(random, false);
        const blasgpu_type type = product.compute_type;
        context.set("memory_limit", random.pick({1 << 20, random.between(5000, 16000), 5000}) *
                                        (width_of(type) + width_of(scalar_type_for(type))) / 8);
        product.run(context);
        CHECK(context.path_has(" symmetric") && seen.mirrors > 0);

        const bool is_tiled = seen.tile_rows < seen.m, cuts_k = seen.tile_depth < seen.k;
        uncut += seen.launches == 1;
        kept += is_tiled && !context.path_has("(streamed)");
        reloaded += is_tiled && !cuts_k && context.path_has("(streamed)");
        in_slabs += is_tiled && cuts_k;
        in_groups += seen.tile_items > 1 && seen.launches > 1;
        tiled_items += is_tiled && product.d.count > 1;
    }
    trying = "whether each kind of tiling came up";
    CHECK(std::min({uncut, kept, reloaded, in_slabs, in_groups, tiled_items}) >= 5);
}

CASE(random_mirrored_products_are_exact_on_the_cpu) {
    const Context context;
    context.set("backend", "cpu");
    for (int seed = 0; seed < 500; ++seed) {
        trying = "seed " + std::to_string(seed);
        Random random(seed);
        Product product = random_gram(random, true);
        product.run(context);
        CHECK(context.path_has(" symmetric"));
    }
}

CASE(a_mirrored_product_uploads_its_factor_once_and_skips_half_of_the_tiles) {
    const Context context;
    gpu.multiply_add_rate = 1e4; // so slow that it pays to skip tiles
    Product product = gram(Operand(32, 16, {Where::kPageable, BLASGPU_TYPE_F64}), Operand(32, 32));
    product.run(context);
    const int side = int((32 + seen.tile_rows - 1) / seen.tile_rows);
    CHECK(side > 1 && seen.launches == side * (side + 1) / 2 && seen.mirrors == seen.launches);
    CHECK(seen.uploaded == 4 * 32 * 16 && seen.downloaded == 4 * 32 * 32);
}

CASE(a_mirrored_product_may_overwrite_its_factor) {
    const Context context;
    const Storage storage{Where::kPageable, BLASGPU_TYPE_COMPLEX_F64};
    for (unsigned order = 0; order < simulated::kPaceMixes; ++order) {
        for (const int64_t count : {1, 3}) {
            gpu.order = order;
            // The second is too little for the output to wait on the GPU.
            context.set("memory_limit", order % 2 ? 1 << 20 : 8000);
            const Operand a(24, 24, storage, count);
            Product product = gram(a, a, storage.type);
            product.conjugates_b = true;
            product.run(context);
            CHECK(seen.mirrors > 0);
            check_mirrored(product);
        }
    }
}

CASE(large_mirrored_products_upload_no_more_than_general_ones) {
    const Context context;
    for (const auto &[n, k] : {std::pair<int64_t, int64_t>{1024, 1024},
                               {8192, 8192},
                               {20000, 20000},
                               {20000, 64},
                               {512, 200000},
                               {16, 1 << 20}}) {
        for (const char *limit : {"none", "1G", "64M"}) {
            trying = std::to_string(n) + " x " + std::to_string(k) + " within " + limit;
            context.set("memory_limit", limit);
            const size_t general = uploads_of(context, n, k, false);
            const size_t mirrored = uploads_of(context, n, k, true);
            CHECK(*limit == 'n' ? mirrored == size_t(4 * n * k) : mirrored <= general);
            // Or nothing would overlap.
            CHECK(std::min(n, k) < 3000 || seen.launches > 1);
        }
    }
}
