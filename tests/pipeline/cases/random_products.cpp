// Seeded products of every kind, on GPUs of every kind.
#include "support/product.hpp"

namespace {

int64_t random_side(Random &random) {
    return random.one_in(6) ? random.between(1, 3) : random.between(4, 40);
}

Product random_product(Random &random) {
    const int64_t m = random_side(random), n = random_side(random);
    const int64_t k = random.one_in(30) ? 0 : random_side(random);
    const Operand a(m, k, random_storage(random, false)), b(k, n, random_storage(random, false));
    Storage output = random_storage(random, true);
    // A call on device memory alone does not use the pipeline.
    const auto on_device = [](const Operand &x) { return x.pointer() != x.first; };
    const float alpha = random.pick<float>({0, 1, 1, 1, -1, 2, 2, 0.5});
    if (output.where == Where::kDevice && (k == 0 || alpha == 0 || (on_device(a) && on_device(b))))
        output.where = Where::kPinned;
    const Operand d(m, n, output);

    Product product(a, b, random.one_in(2) ? d : Operand(m, n, random_storage(random, false)), d);
    product.alpha = alpha;
    product.beta = random.pick<float>({0, 0, 1, -3, 0.25});
    product.scalars_on_device = random.one_in(4);
    if (product.beta == 0) product.c.poison();
    if (product.alpha == 0) a.poison(), b.poison();
    return product;
}

void choose_gpu(Random &random) {
    gpu = {};
    gpu.order = random.below(1 << 20);
    gpu.packs_operands = !random.one_in(3);
    gpu.multiply_add_rate = random.pick({1e4, 1e5, 1e6, 1e8});
    gpu.grain.chunk_bytes = random.pick({64, 256, 1024});
    gpu.grain.chunks_each_way = random.pick({1, 2, 3, 16});
    gpu.grain.piece_bytes = random.pick({24, 64, 200});
    gpu.grain.tile_unit = random.pick({2, 4, 8});
}

struct Tally {
    int uncut = 0, kept_b = 0, same_a = 0, bands = 0, narrow_sums = 0, wide_sums = 0, direct = 0;

    void add(const Product &product, const blasgpu_transfer_info &moved) {
        if (seen.k == 0) return;
        const auto parts = [](int64_t whole, int64_t part) { return (whole + part - 1) / part; };
        const int64_t row_tiles = parts(seen.m, seen.tile_rows);
        const int64_t slabs = parts(seen.k, seen.tile_depth);
        const int64_t inputs = (product.d.rows + product.d.cols) * seen.k;
        uncut += seen.launches == 1;
        kept_b += row_tiles > 1 && seen.launches_with_same_a > 0 &&
                  moved.staged_bytes - moved.downloaded_bytes == inputs * sizeof(float);
        same_a += seen.launches_with_same_a > 0 && gpu.packs_operands;
        bands += seen.launches - seen.launches_with_same_a > row_tiles * slabs;
        narrow_sums += slabs > 1 && !seen.wide_sums;
        wide_sums += seen.wide_sums;
        direct += moved.staged_bytes < moved.uploaded_bytes + moved.downloaded_bytes;
    }
};

} // namespace

CASE(random_products_are_exact) {
    simulated::pretend_cores(3);
    const Context context;
    Tally tally;
    for (int seed = 0; seed < 1000; ++seed) {
        trying = "seed " + std::to_string(seed);
        Random random(seed);
        choose_gpu(random);
        Product product = random_product(random);
        const size_t limit = random.pick({1 << 20, random.between(5000, 16000), 5000});
        const bool is_setting = !random.one_in(4);
        context.set("memory_limit", is_setting ? limit : SIZE_MAX);
        gpu.free_memory = is_setting ? SIZE_MAX : limit * 4 / 3;
        context.set("threads", seed < 900 ? 1 : 3);

        product.run(context);
        const blasgpu_transfer_info moved = context.transfer();
        CHECK(moved.uploaded_bytes == seen.uploaded && moved.downloaded_bytes == seen.downloaded);
        CHECK(seen.tile_depth == seen.k || context.path_has("(streamed)"));
        tally.add(product, moved);
    }
    trying = "whether each kind of tiling came up";
    for (const int count : {tally.uncut, tally.kept_b, tally.same_a, tally.bands, tally.narrow_sums,
                            tally.wide_sums, tally.direct})
        CHECK(count >= 5);
}

CASE(random_products_are_exact_on_the_cpu) {
    const Context context;
    context.set("backend", "cpu");
    for (int seed = 0, ran = 0; ran < 200; ++seed) {
        trying = "seed " + std::to_string(seed);
        Random random(seed);
        Product product = random_product(random);
        bool on_host = !product.scalars_on_device;
        for (const Operand &x : {product.a, product.b, product.c, product.d})
            on_host &= x.pointer() == x.first;
        if (on_host) product.run(context), ++ran;
    }
}
