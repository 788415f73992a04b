// Stands in for cuda/backend.cpp.
#include "cuda/backend.hpp"

#include "gpu/faults.hpp"
#include "gpu/kernel.hpp"
#include "gpu/operations.hpp"
#include "pipeline/copy.hpp"
#include "pipeline/gemm.hpp"
#include "pipeline/operation.hpp"
#include "support/check.hpp"

namespace blasgpu::cuda {

using simulated::seen;

class Queue : public simulated::Device {};

namespace {

// However a call on host memory ends, it must leave nothing running.
struct EndsIdle {
    Queue &queue;
    ~EndsIdle() { CHECK(queue.lanes.has_only_earlier_work()); }
};

} // namespace

Backend::Backend(bool) {}
Backend::~Backend() = default;

Queue &Backend::queue(int device) {
    const simulated::Unfailing unfailing;
    std::unique_ptr<Queue> &found = queues_[device];
    if (!found) found = std::make_unique<Queue>();
    found->lanes.reorder(simulated::gpu.order);
    return *found;
}

void *Backend::stream(int) { return nullptr; }
void Backend::wait_for_stream(int, void *) {}
void Backend::synchronize() { queue(0).drain(); }
double Backend::last_fallback() { return 0; }

void Backend::copy(const Settings &settings, void *destination, int to, const void *source,
                   int from, size_t bytes) {
    CHECK((to == kHost) != (from == kHost));
    const EndsIdle call{queue(0)};
    Observer observer;
    Progress progress(observer);
    Outcome outcome;
    pipeline::copy_bytes({call.queue, settings.most_threads(), progress, outcome}, destination,
                         source, bytes, to == kHost);
}

void Backend::gemm(int device, const Settings &settings, const Gemm &problem, double most_seconds,
                   Progress &progress, Outcome &outcome) {
    ++seen.products;
    seen.m = problem.m(), seen.k = problem.k();
    outcome.method = "simulated";
    Queue &target = queue(device);
    if (!problem.has_host_operand()) {
        // It stays queued, so that the next call has earlier work to wait for.
        target.lanes.add_earlier([=] { simulated::multiply(problem, nullptr, false); });
        return target.spoil_workspace();
    }
    const EndsIdle call{target};
    simulated::Kernel kernel(
        target, choose_kernel(problem.shape(), problem.compute_type, settings, properties(device)),
        problem.compute_type);
    pipeline::gemm({call.queue, settings.most_threads(), progress, outcome}, problem, kernel,
                   settings.memory_limit, most_seconds);
}

void Backend::perform(int device, const Settings &settings, const Operation &operation,
                      Progress &progress, Outcome &outcome) {
    outcome.method = "simulated";
    Queue &target = queue(device);
    simulated::OperationKernels kernels(target);
    if (operation.has_host_operand()) {
        const EndsIdle call{target};
        pipeline::perform({target, settings.most_threads(), progress, outcome}, operation, kernels,
                          settings.memory_limit);
    } else {
        kernels.launch_in_workspace(operation, settings.memory_limit);
    }
    progress.output_changed = true;
}

size_t Backend::workspace_size() const {
    return queues_.empty() ? 0 : queues_.at(0)->workspace_size();
}

void Backend::release_workspace() {
    queue(0).release_workspace();
    pipeline::release_idle_chunks(unpin);
}

} // namespace blasgpu::cuda
