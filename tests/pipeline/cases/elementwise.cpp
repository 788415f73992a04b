// The way of blasgpu_elementwise's operands to its kernel, and back.
#include "gpu/memory.hpp"
#include "support/product.hpp"
#include "support/seeds.hpp"

namespace {

void copy_strides(const Operand &x, int64_t (&strides)[3]) {
    strides[0] = x.down, strides[1] = x.along, strides[2] = x.stride;
}

// D = alpha A + B, where alpha is the first element of `scalar`.
void check_sum(const Context &context, const Operand &scalar, const Operand &a, const Operand &b,
               const Operand &d) {
    std::vector<Value> wanted;
    d.for_each([&](int64_t row, int64_t col) {
        wanted.push_back(rounded_to(d.type, scalar.get(0, 0) * a.get(row, col) + b.get(row, col)));
    });
    for (const Operand *x : {&a, &b, &d}) x->array->remember();

    blasgpu_elementwise_desc desc{};
    desc.size = sizeof desc, desc.dimensions = 3;
    desc.a_type = a.type, desc.b_type = b.type, desc.d_type = d.type;
    desc.shape[0] = d.rows, desc.shape[1] = d.cols, desc.shape[2] = d.count;
    copy_strides(a, desc.a_strides), copy_strides(b, desc.b_strides);
    copy_strides(d, desc.d_strides);
    CHECK(blasgpu_elementwise(context, &desc, scalar.pointer(), a.pointer(), nullptr, b.pointer(),
                              d.pointer()) == BLASGPU_SUCCESS);
    if (d.pointer() != d.first) CHECK(blasgpu_synchronize(context) == BLASGPU_SUCCESS);

    d.for_each([&](int64_t row, int64_t col) {
        CHECK(d.get(row, col) == wanted[col * d.rows + row]);
        d.array->accept_change(d.at(row, col), width_of(d.type));
    });
    for (const Operand *x : {&a, &b, &d}) CHECK(x->array->is_as_remembered());
}

} // namespace

CASE(elementwise_takes_operands_from_anywhere) {
    const Context context;
    for_each_seed(context, 1500, [&](int seed, Random &random) {
        const blasgpu_type type = kFloatingTypes[seed % std::size(kFloatingTypes)];
        const int rows = random.between(1, 7),
                  cols = random.one_in(2) ? rows : random.between(1, 7);
        const int count = random.between(1, 3);
        const auto operand = [&](bool is_output) {
            Storage storage = random_storage(random, is_output, type);
            if (is_output) storage.type = type, storage.offset *= storage.where != Where::kDevice;
            const Operand x(rows, cols, storage, count);
            x.fill_with_whole_numbers(random);
            return x;
        };
        const Operand d = operand(true);
        Operand a = operand(false), b = random.one_in(4) ? d : operand(false);
        if (rows == cols && random.one_in(2)) a = d.transposed();
        if (random.one_in(4)) b.down = 0;
        Operand scalar(1, 1,
                       {random.pick({Where::kPageable, Where::kDevice}), scalar_type_for(type)});
        scalar.fill_with_whole_numbers(random);
        if (scalar.type == type && random.one_in(3)) scalar = d;
        check_sum(context, scalar, a, b, d);
        CHECK(context.path_has("cuda elementwise"));
    });
    CHECK(blasgpu_release_workspace(context) == BLASGPU_SUCCESS);
    CHECK(simulated::holdings().device_bytes == 0);
}
