#include "cuda/backend.hpp"

#include <algorithm>
#include <utility>

#include "base/problems/solver_operands.hpp"
#include "cuda/families/kernel_table.hpp"
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/blas/items.hpp"
#include "cuda/lanes.hpp"
#include "cuda/loading.hpp"
#include "cuda/ops/device_operation.hpp"
#include "cuda/ops/device_product.hpp"
#include "cuda/ops/gemm_kernel.hpp"
#include "cuda/ops/solvers/device_solver.hpp"
#include "cuda/plan/tuned.hpp"
#include "cuda/runtime/capture.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/graph.hpp"
#include "cuda/runtime/mailbox.hpp"
#include "cuda/runtime/pool.hpp"
#include "cuda/runtime/queue.hpp"
#include "pipeline/copy.hpp"
#include "pipeline/host_operation.hpp"
#include "pipeline/host_product.hpp"
#include "pipeline/host_solver.hpp"

namespace blasgpu::cuda {

// A queue, and what it needs for operands in host memory, which is made at its first use.
class HostQueue : public Queue {
public:
    using Queue::Queue;

    Mailbox &mailbox() { return mailbox_ ? *mailbox_ : mailbox_.emplace(device); }
    Lanes &lanes() { return lanes_ ? *lanes_ : lanes_.emplace(*this); }

private:
    std::optional<Lanes> lanes_;
    std::optional<Mailbox> mailbox_;
};

Backend::Backend(bool owns_stream) {
    if (!owns_stream) given_stream_ = nullptr;
}

Backend::~Backend() = default;

HostQueue &Backend::queue(int device) {
    auto found = queues_.find(device);
    if (found == queues_.end())
        found = queues_.emplace(device, std::make_unique<HostQueue>(device)).first;
    else if (found->second->home.is_lost())
        found->second = std::make_unique<HostQueue>(device);
    found->second->use_stream(given_stream_);
    return *found->second;
}

void Backend::set_stream(void *stream) {
    if (recording_ && stream != recording_->stream())
        reject("the stream cannot change between blasgpu_capture_begin and blasgpu_capture_end");
    if (is_foreign_stream(stream))
        fail(BLASGPU_ERROR_NOT_SUPPORTED,
             "stream belongs to a CUDA context of the caller's own, but must belong to a GPU's "
             "primary context (cuDevicePrimaryCtxRetain)");
    given_stream_ = stream;
}

void *Backend::stream(int device) {
    if (given_stream_ || device == kHost) return given_stream_.value_or(nullptr);
    const DeviceScope scope(device);
    return queue(device).stream();
}

void Backend::wait_for_stream(int device, void *other) {
    const DeviceScope scope(device);
    const auto stream = static_cast<cudaStream_t>(other);
    if (!recording_ || Capture::of(stream)) return queue(device).wait_for(stream);
    // A graph cannot wait for work outside it, and may be launched as soon as it is complete.
    const BesideCapture beside;
    check(cudaStreamSynchronize(stream), "waiting for a stream outside the capture");
}

void Backend::synchronize() {
    if (lost_by_fork()) return;
    refuse_if_capturing("a wait for the stream");
    // A stream that the caller gave may hold work before this context has queued any.
    if (given_stream_.value_or(nullptr) && !why_unavailable()) {
        check(cudaStreamSynchronize(static_cast<cudaStream_t>(*given_stream_)),
              "waiting for the stream");
        return;
    }
    for (const auto &entry : queues_) {
        const DeviceScope scope(entry.first);
        queue(entry.first).synchronize();
    }
}

bool Backend::is_capturing() {
    if (given_stream_ && !*given_stream_) return false;
    const auto is_captured = [](void *stream) {
        return stream && !why_unavailable() && Capture::of(static_cast<cudaStream_t>(stream));
    };
    if (given_stream_) return is_captured(*given_stream_);
    return std::any_of(queues_.begin(), queues_.end(), [&](const auto &entry) {
        return !entry.second->home.is_lost() && is_captured(entry.second->own_stream());
    });
}

void Backend::refuse_if_capturing(const char *what) {
    if (is_capturing())
        fail(BLASGPU_ERROR_NOT_SUPPORTED, "the stream is being captured, and a graph cannot hold ",
             what);
}

void Backend::begin_capture(int device) {
    if (is_capturing()) reject("the context's stream is being captured already");
    const DeviceScope scope(device);
    load_kernels(device);
    recording_ = std::make_unique<Graph>(device);
    stream_before_recording_ = std::exchange(given_stream_, recording_->stream());
}

std::unique_ptr<Graph> Backend::end_capture() {
    if (!recording_) reject("blasgpu_capture_begin has not been called on this context");
    given_stream_ = stream_before_recording_;
    return std::move(recording_);
}

void Backend::launch(Graph &graph) {
    refuse_if_capturing("the launch of another");
    graph.launch(stream(graph.device));
}

void Backend::map(const Settings &settings, const Map &problem) {
    const DeviceScope scope(problem.out.device);
    load_kernels(problem.out.device);
    Outcome ignored;
    queue_map(Pass(queue(problem.out.device), settings, ignored, nullptr), problem);
}

void Backend::run(const Settings &settings, const ArrayProblem &problem) {
    const int device = operands_of(problem).out.device;
    const DeviceScope scope(device);
    load_kernels(device);
    Queue &target = queue(device);
    Outcome ignored;
    const auto queue_in = [&](Pass &pass) {
        std::visit([&](const auto &verb) { queue_verb(pass, verb); }, problem);
    };
    Pass rehearsal = Pass::rehearsal(target, settings, ignored);
    queue_in(rehearsal);
    target.workspace.reserve(rehearsal.workspace_bytes(), settings.memory_limit);
    Pass pass(target, settings, ignored, target.workspace.begin_use());
    queue_in(pass);
    target.workspace.end_use();
}

void Backend::copy(const Settings &settings, void *destination, int to, const void *source,
                   int from, size_t bytes) {
    // Less would give the workers too few pieces to share.
    constexpr size_t least_pipelined_bytes = 1 << 20;
    const int device = select_device(to == kHost ? from : to);
    const DeviceScope scope(device);
    HostQueue &target = queue(device);
    const bool crosses_link = to == kHost || from == kHost;
    if (crosses_link) refuse_if_capturing();
    if (crosses_link && bytes >= least_pipelined_bytes) {
        Observer nobody;
        Progress progress(nobody);
        Outcome unused;
        try {
            return pipeline::copy_bytes(
                {target.lanes(), copying_for(settings, properties(device)), progress, unused},
                destination, source, bytes, to == kHost);
        } catch (const Error &error) {
            // The driver needs no memory for a copy, and data must be able to leave a full GPU.
            if (error.status != BLASGPU_ERROR_OUT_OF_MEMORY) throw;
        }
    }
    check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, target.stream()),
          "copying memory");
    if (crosses_link) target.synchronize();
}

void Backend::copy_items(const ItemCopy &copy) {
    const DeviceScope scope(copy.dense.device);
    load_kernels(copy.dense.device);
    launch_item_copy(queue(copy.dense.device).stream(), copy);
}

void Backend::gemm(int device, const Settings &settings, const Gemm &problem, double most_seconds,
                   Progress &progress, Outcome &outcome) {
    const DeviceScope scope(device);
    load_kernels(device);
    HostQueue &target = queue(device);
    if (problem.has_host_operand()) {
        refuse_if_capturing();
        GemmKernel kernel(target,
                          choose_kernel(problem.shape(), kernels_for(problem.compute_type),
                                        settings, properties(device)),
                          outcome);
        pipeline::gemm(
            {target.lanes(), copying_for(settings, properties(device)), progress, outcome}, problem,
            kernel, settings.memory_limit, most_seconds);
        // It has taken most of what was free, which the host program may need next.
        if (outcome.short_of_memory) target.workspace.release();
    } else {
        const Workspace::Loan loan(target.workspace, settings.is_guest);
        queue_gemm(target, problem, settings, progress, outcome);
    }
    last_device_ = device;
}

void Backend::perform(int device, const Settings &settings, const Operation &operation,
                      Progress &progress, Outcome &outcome, const Operation *update) {
    const DeviceScope scope(device);
    load_kernels(device);
    HostQueue &target = queue(device);
    OperationKernels kernels(target, settings, outcome, update);
    if (operation.has_host_operand()) refuse_if_capturing();
    if (!operation.has_host_operand()) {
        const Workspace::Loan loan(target.workspace, settings.is_guest);
        kernels.launch_in_workspace(operation, progress);
    } else if (Mailbox::has_room_for(operation)) {
        // Earlier work on the stream may be writing a pinned input.
        if (operation.reads_host_operand()) target.synchronize();
        const Operation loaded = target.mailbox().load(operation, outcome.traffic);
        kernels.launch_in_workspace(loaded, progress);
        target.synchronize();
        target.mailbox().store(loaded, operation, outcome.traffic);
    } else {
        pipeline::perform(
            {target.lanes(), copying_for(settings, properties(device)), progress, outcome},
            operation, kernels, settings.memory_limit);
        if (outcome.short_of_memory) target.workspace.release();
    }
    last_device_ = device;
}

void Backend::solve(int device, const Settings &settings, const SolverProblem &problem,
                    Progress &progress, Outcome &outcome) {
    const DeviceScope scope(device);
    load_kernels(device);
    HostQueue &target = queue(device);
    SolverKernels kernels(target, settings, outcome);
    if (has_host_operand(problem)) {
        refuse_if_capturing();
        pipeline::solve(
            {target.lanes(), copying_for(settings, properties(device)), progress, outcome}, problem,
            kernels);
        if (outcome.short_of_memory) target.workspace.release();
    } else {
        kernels.launch_in_workspace(problem, progress);
    }
    last_device_ = device;
}

void Backend::reserve(int device, const Settings &settings, const SolverProblem &problem) {
    const DeviceScope scope(device);
    Outcome ignored;
    SolverKernels kernels(queue(device), settings, ignored);
    pipeline::reserve(device, problem, kernels);
}

double Backend::last_fallback() {
    const DeviceScope scope(select_device(last_device_));
    return queue(last_device_).workspace.fallback_share();
}

size_t Backend::workspace_size() const {
    size_t bytes = 0;
    for (const auto &entry : queues_)
        if (!entry.second->home.is_lost()) bytes += entry.second->workspace.size();
    return bytes;
}

void Backend::release_workspace() {
    if (lost_by_fork()) return;
    refuse_if_capturing("the release of the workspace");
    for (const auto &entry : queues_) {
        const DeviceScope scope(entry.first);
        queue(entry.first).workspace.release();
    }
    trim_pools();
    pipeline::release_idle_chunks(unpin);
}

} // namespace blasgpu::cuda
