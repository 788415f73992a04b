// An output that shares memory with an input.
#include "support/product.hpp"

namespace {

constexpr int64_t kSide = 28;

// `shared` is 2 columns wider than the operands.
std::vector<Product> overlapping_products(const Operand &shared) {
    const Operand x = shared.block(0, 0, kSide, kSide), moved = shared.block(0, 2, kSide, kSide);
    const Operand narrow = shared.block(0, 0, kSide, 9);
    const Operand other(kSide, kSide), addend(kSide, kSide);
    return {{x, other, x, x},
            {other, x, x, x},
            {x, x, addend, x},
            {x.transposed(), other, addend, x},
            {other, moved, addend, x},
            {x, other, moved, moved},
            {other, addend, x, moved},
            {other, addend, x.transposed(), x},
            {x, Operand(kSide, 9), narrow, narrow}};
}

void check_overlaps(const Context &context, std::initializer_list<Where> places,
                    void (*check_path)(const Context &)) {
    for (const Where where : places) {
        for (const blasgpu_type type : {BLASGPU_TYPE_F32, BLASGPU_TYPE_F64}) {
            for (const bool row_major : {false, true}) {
                const Operand shared(kSide, kSide + 2, {where, type, row_major});
                for (Product &product : overlapping_products(shared)) {
                    trying = "order " + std::to_string(++gpu.order);
                    gpu.packs_operands = gpu.order % 2;
                    product.refill();
                    product.run(context);
                    check_path(context);
                }
            }
        }
    }
}

} // namespace

THREADED_CASE(overlap_with_the_output_held_on_the_gpu) {
    check_overlaps(
        Context(), {Where::kPageable, Where::kPinned, Where::kDevice},
        [](const Context &context) { CHECK(seen.products == 1 && !context.path_has("streamed")); });
}

CASE(overlap_with_room_for_little_more_than_the_output) {
    const Context context;
    context.set("memory_limit", 7500);
    check_overlaps(context, {Where::kPageable, Where::kDevice},
                   [](const Context &) { CHECK(seen.products == 1); });
}

CASE(overlap_with_no_room_for_the_output) {
    const Context context;
    context.set("memory_limit", 2600);
    check_overlaps(context, {Where::kPageable, Where::kPinned},
                   [](const Context &context) { CHECK(context.path_has("streamed")); });

    const Operand x(kSide, kSide, {Where::kDevice});
    CHECK(Product(x, Operand(kSide, kSide), x, x).attempt(context) == BLASGPU_ERROR_OUT_OF_MEMORY);
    CHECK(!blasgpu_last_error_changed_output());
}

CASE(overlap_on_the_cpu) {
    const Context context;
    context.set("backend", "cpu");
    check_overlaps(context, {Where::kPageable},
                   [](const Context &context) { CHECK(context.path_has("cpu")); });
}
