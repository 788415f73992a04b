#include "pipeline/copy.hpp"

namespace blasgpu::pipeline {

void copy_bytes(const Call &call, void *destination, const void *source, size_t bytes,
                bool to_host) {
    const auto view = [&](const void *memory, bool on_host) {
        const int64_t length = int64_t(bytes);
        return with_pinning_noted(call.device,
                                  {const_cast<void *>(memory), BLASGPU_TYPE_U8, length, 1, length,
                                   false, on_host ? kHost : call.device.index()});
    };
    const Matrix from = view(source, !to_host), to = view(destination, to_host);
    Schedule schedule(call, {from}, {to}, to);
    schedule.wait_for_earlier_work();
    Buffer whole;
    if (to_host)
        schedule.store(from, to, whole);
    else
        schedule.load(from, to, whole);
    schedule.finish();
}

} // namespace blasgpu::pipeline
