// How a stand-in for a kernel gets its work into the compute lane.
#pragma once

#include "cuda/kernels/pass.hpp"
#include "gpu/device.hpp"
#include "gpu/faults.hpp"

namespace blasgpu::cuda {

template <class Work>
void queue_work(Stream stream, Work work) {
    const simulated::Unfailing unfailing;
    simulated::pass(simulated::Site::kKernel);
    simulated::Device::of(stream).lanes.add(pipeline::kCompute, [work] {
        const simulated::Unfailing unfailing;
        work();
    });
}

template <class Work>
void queue_work(Pass &pass, Work work) {
    if (!pass.is_rehearsal) queue_work(pass.queue.stream(), work);
}

// Calls `work` with the index of each item of an output.
template <class Work>
void queue_for_items(Pass &pass, const Matrix &output, Work work) {
    queue_work(pass, [work, count = output.count] {
        for (int64_t item = 0; item < count; ++item) work(item);
    });
}

// A kernel spoils its scratch memory first, so that it shows if anything else lives there.
void spoil(Stream stream, void *scratch, size_t bytes);

} // namespace blasgpu::cuda
