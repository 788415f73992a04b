// Products and reductions of views: the copies that they take to the GPU, and their launches.
#include "array/matmul.hpp"
#include "gpu/memory.hpp"
#include "support/product.hpp"
#include "support/seeds.hpp"

namespace {

// An operand whose items count as `outer` groups, or as one group that the outer axis repeats.
struct Grouped {
    Grouped(const Operand &x, int64_t outer, int64_t inner)
        : shape{outer, inner, x.rows, x.cols}, strides{inner * x.stride, x.stride, x.down, x.along},
          view{x.pointer(), x.type, 0, 4, shape, strides} {}

    int64_t shape[4], strides[4];
    const blasgpu_view view;
};

// Each of `outer` matrices times each of `inner`, which no single strided batch can describe.
void check_pairs(const Context &context, Random &random, int outer, int inner,
                 const Storage (&storage)[3]) {
    const int m = random.between(2, 5), n = random.between(2, 5), k = random.between(1, 5);
    const Operand a(m, k, storage[0], outer), b(k, n, storage[1], inner),
        d(m, n, storage[2], outer * inner);
    a.fill_with_whole_numbers(random), b.fill_with_whole_numbers(random), d.poison();
    for (const Operand *x : {&a, &b, &d}) x->array->remember();
    const Grouped left(a, outer, 1), right(b, 1, inner), out(d, outer, inner);
    CHECK(blasgpu_matmul(context, &left.view, &right.view, &out.view, nullptr) == BLASGPU_SUCCESS);
    CHECK(blasgpu_synchronize(context) == BLASGPU_SUCCESS);
    d.for_each([&](int64_t row, int64_t col) {
        const int64_t item = col / n;
        Value sum = 0;
        for (int i = 0; i < k; ++i)
            sum += a.get(row, item / inner * k + i) * b.get(i, item % inner * n + col % n);
        CHECK(d.get(row, col) == rounded_to(d.type, sum));
        d.array->accept_change(d.at(row, col), width_of(d.type));
    });
    for (const Operand *x : {&a, &b, &d}) CHECK(x->array->is_as_remembered());
}

Storage output_storage(Random &random, blasgpu_type type) {
    Storage storage = random_storage(random, true, type);
    storage.type = type, storage.offset *= storage.where != Where::kDevice;
    return storage;
}

} // namespace

CASE(a_batch_of_several_axes_takes_operands_from_anywhere) {
    const Context context;
    for_each_seed(context, 300, [&](int seed, Random &random) {
        const blasgpu_type type = kFloatingTypes[seed % 4];
        Storage storage[] = {random_storage(random, false, type),
                             random_storage(random, false, type), output_storage(random, type)};
        if (seed % 3 == 0)
            for (Storage &each : storage) each.where = Where::kDevice, each.offset = 0;
        check_pairs(context, random, random.between(1, 8), random.between(1, 8), storage);
        CHECK(context.path_has("cuda "));
    });
    CHECK(blasgpu_release_workspace(context) == BLASGPU_SUCCESS);
    CHECK(simulated::holdings().device_bytes == 0);
}

CASE(many_small_batches_on_the_gpu_are_gathered_into_one) {
    const Context context;
    Random random(0);
    Storage on_gpu{Where::kDevice};
    on_gpu.padding = on_gpu.gap = 1; // so that no axis joins the rows or the columns
    for (const auto &[limit, products] : {std::pair{"none", 1}, std::pair{"4096", 20}}) {
        context.set("memory_limit", limit);
        seen.products = 0;
        check_pairs(context, random, 20, 30, {on_gpu, on_gpu, on_gpu});
        CHECK(seen.products == products);
    }
}

CASE(a_batch_folds_as_far_as_its_strides_allow) {
    // The result is a packed 4 x 6 of 3 x 7 matrices, and k is 5.
    const struct {
        int64_t a[4], b[4];
        int64_t batches, items, m, n;
    } cases[] = {
        {{90, 15, 5, 1}, {210, 35, 7, 1}, 1, 24, 3, 7},   // both packed
        {{-90, -15, 5, 1}, {210, 35, 1, 5}, 1, 24, 3, 7}, // reversed, and transposed
        {{90, 15, 5, 1}, {0, 0, 7, 1}, 1, 1, 72, 7},      // one b, so the rows join
        {{120, 20, 5, 1}, {0, 0, 7, 1}, 1, 24, 3, 7},     // but not across a gap
        {{90, 15, 5, 1}, {35, 0, 7, 1}, 1, 4, 18, 7},     // a b for each group
        {{15, 0, 5, 1}, {0, 35, 7, 1}, 4, 6, 3, 7}, // every pair: the longer axis is the batch
    };
    float memory[1000];
    const int64_t a_shape[] = {4, 6, 3, 5}, b_shape[] = {4, 6, 5, 7};
    const int64_t shape[] = {4, 6, 3, 7}, strides[] = {126, 21, 7, 1};
    const auto view = [&](const int64_t *lengths, const int64_t *steps) {
        return blasgpu::View{memory, BLASGPU_TYPE_F32, false, 4, lengths, steps};
    };
    for (const auto &[a, b, count, items, m, n] : cases) {
        const blasgpu::Batches batches({view(shape, strides),
                                        view(a_shape, a),
                                        view(b_shape, b),
                                        {},
                                        {1},
                                        {0},
                                        BLASGPU_TYPE_F32,
                                        {}});
        const blasgpu::Matrix d = batches[0].d.transposed();
        CHECK(batches.count() == count && d.count == items && d.rows == m && d.cols == n);
    }
}

CASE(a_reduction_takes_operands_from_anywhere) {
    const Context context;
    for_each_seed(context, 300, [&](int seed, Random &random) {
        const blasgpu_type type = kFloatingTypes[seed % std::size(kFloatingTypes)];
        const int rows = random.between(2, 7), cols = random.between(2, 7);
        const Operand x(rows, cols, random_storage(random, false, type));
        const Operand sums(rows, 1, output_storage(random, type));
        x.fill_with_whole_numbers(random), sums.poison();
        const Grouped in(x, 1, 1), out(sums, 1, 1);
        const blasgpu_view *inputs[] = {&in.view};
        CHECK(blasgpu_reduce(context, BLASGPU_SUM, 1, inputs, &out.view) == BLASGPU_SUCCESS);
        if (sums.pointer() != sums.first) CHECK(blasgpu_synchronize(context) == BLASGPU_SUCCESS);
        for (int row = 0; row < rows; ++row) {
            Value sum = 0;
            for (int col = 0; col < cols; ++col) sum += x.get(row, col);
            CHECK(sums.get(row, 0) == rounded_to(type, sum));
        }
        CHECK(context.path_has("cuda reduce"));
    });
}
