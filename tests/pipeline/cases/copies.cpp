// blasgpu_copy between host and device.
#include "support/product.hpp"

namespace {

Operand bytes_in(Where where, int count, int offset) {
    return {count, 1, {where, BLASGPU_TYPE_U8, false, 1, 0, 1, offset}};
}

blasgpu_status copy(const Context &context, const Operand &to, const Operand &from) {
    to.array->remember();
    const blasgpu_status status = blasgpu_copy(context, to.pointer(), from.pointer(), to.rows);
    CHECK(status != BLASGPU_SUCCESS || std::memcmp(to.first, from.first, to.rows) == 0);
    to.array->accept_change(to.first, to.rows);
    CHECK(to.array->is_as_remembered());
    return status;
}

void go_there_and_back(const Context &context, Random &random, Where where, int count) {
    const Operand source = bytes_in(where, count, random.below(70));
    const Operand on_device = bytes_in(Where::kDevice, count, random.below(70));
    for (int i = 0; i < count; ++i) source.first[i] = char(random.below(256));
    CHECK(copy(context, on_device, source) == BLASGPU_SUCCESS);
    CHECK(copy(context, bytes_in(where, count, random.below(70)), on_device) == BLASGPU_SUCCESS);
}

} // namespace

THREADED_CASE(copies_of_any_size_and_alignment) {
    simulated::pretend_cores(3);
    const Context context;
    Random random(1);
    for (const Where where : {Where::kPageable, Where::kPinned, Where::kPartlyPinned})
        for (const int count : {1, 63, 255, 256, 257, 400, 401, 4099, 20011})
            for (int turn = 0; turn < 3; ++turn, ++gpu.order)
                go_there_and_back(context, random, where, count);
}

THREADED_CASE(a_large_copy_into_untouched_memory) {
    simulated::pretend_cores(3);
    gpu.grain = {};
    Random random(1);
    go_there_and_back(Context(), random, Where::kUntouched, (5 << 20) + 13);
}

CASE(a_failed_copy_leaves_nothing_running) {
    const Context context;
    const Operand on_host = bytes_in(Where::kPageable, 2000, 0);
    const Operand on_device = bytes_in(Where::kDevice, 2000, 0);
    for (int after = 0; after < 8; ++after, ++gpu.order) {
        simulated::fault = {simulated::Site::kCopy, after, BLASGPU_ERROR_DEVICE};
        CHECK(copy(context, on_device, on_host) == BLASGPU_ERROR_DEVICE);
        simulated::fault = {simulated::Site::kCopy, after, BLASGPU_ERROR_DEVICE};
        CHECK(copy(context, on_host, on_device) == BLASGPU_ERROR_DEVICE);
    }
}
