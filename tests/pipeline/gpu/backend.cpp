// Stands in for cuda/backend.cpp, cuda/runtime/pool.cpp and cuda/runtime/graph.cpp.
#include "cuda/backend.hpp"

#include "base/error.hpp"
#include "base/problems/solver_operands.hpp"
#include "cuda/families/kernel_table.hpp"
#include "cuda/ops/device_operation.hpp"
#include "cuda/ops/device_product.hpp"
#include "cuda/ops/solvers/device_solver.hpp"
#include "cuda/plan/tuned.hpp"
#include "cuda/runtime/graph.hpp"
#include "cuda/runtime/pinned.hpp"
#include "cuda/runtime/pool.hpp"
#include "gpu/arrays.hpp"
#include "gpu/faults.hpp"
#include "gpu/kernel.hpp"
#include "gpu/memory.hpp"
#include "gpu/operations.hpp"
#include "pipeline/copy.hpp"
#include "pipeline/host_operation.hpp"
#include "pipeline/host_product.hpp"
#include "pipeline/host_solver.hpp"
#include "support/check.hpp"

namespace blasgpu::cuda {

using simulated::seen;

class HostQueue : public simulated::Device, public Queue {
public:
    HostQueue() : Queue(0) { use_stream(static_cast<simulated::Device *>(this)); }

    // So that the next call has earlier work to wait for.
    template <class Work>
    void leave_queued(Work work) {
        const simulated::Unfailing unfailing;
        lanes.add_earlier(work);
    }
};

namespace {

// However a call on host memory ends, it must leave nothing running.
struct EndsIdle {
    HostQueue &queue;
    ~EndsIdle() { CHECK(queue.lanes.has_only_earlier_work()); }
};

// A call on device memory returns with its work queued, for the next call to wait for.
struct LeavesWorkQueued {
    HostQueue &queue;
    explicit LeavesWorkQueued(HostQueue &queue) : queue(queue) {
        queue.lanes.leaves_work_queued = true;
    }
    ~LeavesWorkQueued() { queue.lanes.leaves_work_queued = false; }
};

// The real ones. All kernels of an operation count as one launch.
struct CountedKernels : pipeline::OperationKernels {
    cuda::OperationKernels &real;

    explicit CountedKernels(cuda::OperationKernels &real) : real(real) {}
    size_t scratch_bytes(const Operation &operation) override {
        return real.scratch_bytes(operation);
    }
    void launch(const Operation &operation, char *scratch) override {
        CHECK(uintptr_t(scratch) % 256 == 0);
        count([&] { real.launch(operation, scratch); });
    }

    template <class Launch>
    static void count(Launch launch) {
        const simulated::Unfailing unfailing;
        simulated::pass(simulated::Site::kLaunch);
        launch();
        ++seen.launches;
    }
};

struct CountedSolverKernels : pipeline::SolverKernels {
    cuda::SolverKernels &real;

    explicit CountedSolverKernels(cuda::SolverKernels &real) : real(real) {}
    char *reserve(const SolverProblem &problem, size_t bytes) override {
        return real.reserve(problem, bytes);
    }
    void launch(const SolverProblem &problem, char *scratch, Crossing *crossing) override {
        CHECK(uintptr_t(scratch) % 256 == 0);
        CountedKernels::count([&] { real.launch(problem, scratch, crossing); });
    }
};

} // namespace

Backend::Backend(bool) {}
Backend::~Backend() = default;

HostQueue &Backend::queue(int device) {
    const simulated::Unfailing unfailing;
    std::unique_ptr<HostQueue> &found = queues_[device];
    if (!found) found = std::make_unique<HostQueue>();
    found->lanes.reorder(simulated::gpu.order);
    return *found;
}

void Backend::set_stream(void *) {}
void *Backend::stream(int) { return &queue(0); }
void Backend::wait_for_stream(int, void *) {}
void Backend::synchronize() { queue(0).drain(); }
double Backend::last_fallback() { return 0; }

void Backend::copy(const Settings &settings, void *destination, int to, const void *source,
                   int from, size_t bytes) {
    if (to != kHost && from != kHost)
        return queue(0).leave_queued([=] {
            std::memcpy(simulated::reach(destination, bytes), simulated::reach(source, bytes),
                        bytes);
        });
    const EndsIdle call{queue(0)};
    Observer observer;
    Progress progress(observer);
    Outcome outcome;
    pipeline::copy_bytes(
        {call.queue, copying_for(settings, simulated::gpu.properties), progress, outcome},
        destination, source, bytes, to == kHost);
}

void Backend::map(const Settings &, const Map &problem) {
    simulated::pass(simulated::Site::kLaunch);
    queue(0).leave_queued(simulated::kernel_for(problem));
}

void Backend::run(const Settings &, const ArrayProblem &problem) {
    simulated::pass(simulated::Site::kLaunch);
    queue(0).leave_queued(simulated::kernel_for(problem));
}

void Backend::copy_items(const ItemCopy &copy) {
    simulated::pass(simulated::Site::kLaunch);
    queue(0).leave_queued([=] {
        for (int64_t item = 0; item < copy.dense.count; ++item) {
            Matrix own = copy.listed;
            void **pointer = static_cast<void **>(own.data) + copy.first_item + item;
            std::memcpy(&own.data, simulated::reach(pointer, sizeof *pointer), sizeof *pointer);
            const Matrix in_copy = copy.dense.items(item, 1);
            simulated::copy_now(copy.is_gathering ? Copy{own, in_copy} : Copy{in_copy, own});
        }
    });
}

void Backend::gemm(int device, const Settings &settings, const Gemm &problem, double most_seconds,
                   Progress &progress, Outcome &outcome) {
    ++seen.products;
    seen.m = problem.m(), seen.k = problem.k();
    outcome.method = "simulated";
    HostQueue &target = queue(device);
    if (!problem.has_host_operand()) {
        const LeavesWorkQueued call(target);
        return queue_gemm(target, problem, settings, progress, outcome);
    }
    const EndsIdle call{target};
    simulated::Kernel kernel(target,
                             choose_kernel(problem.shape(), kernels_for(problem.compute_type),
                                           settings, properties(device)),
                             problem.compute_type);
    pipeline::gemm({call.queue, copying_for(settings, properties(device)), progress, outcome},
                   problem, kernel, settings.memory_limit, most_seconds);
}

void Backend::perform(int device, const Settings &settings, const Operation &operation,
                      Progress &progress, Outcome &outcome, const Operation *update) {
    outcome.method = update ? "simulated fused" : "simulated";
    HostQueue &target = queue(device);
    OperationKernels real(target, settings, outcome, update);
    CountedKernels kernels(real);
    if (operation.has_host_operand()) {
        const EndsIdle call{target};
        pipeline::perform({target, copying_for(settings, properties(device)), progress, outcome},
                          operation, kernels, settings.memory_limit);
    } else {
        const LeavesWorkQueued call(target);
        kernels.count([&] { real.launch_in_workspace(operation, progress); });
    }
}

void Backend::solve(int device, const Settings &settings, const SolverProblem &problem,
                    Progress &progress, Outcome &outcome) {
    HostQueue &target = queue(device);
    SolverKernels real(target, settings, outcome);
    if (has_host_operand(problem)) {
        const EndsIdle call{target};
        CountedSolverKernels kernels(real);
        pipeline::solve({target, copying_for(settings, properties(device)), progress, outcome},
                        problem, kernels);
    } else {
        const LeavesWorkQueued call(target);
        CountedKernels::count([&] { real.launch_in_workspace(problem, progress); });
    }
}

void Backend::reserve(int device, const Settings &settings, const SolverProblem &problem) {
    Outcome ignored;
    SolverKernels kernels(queue(device), settings, ignored);
    pipeline::reserve(device, problem, kernels);
}

size_t Backend::workspace_size() const {
    return queues_.empty() ? 0 : queues_.at(0)->workspace_size();
}

void Backend::release_workspace() {
    queue(0).release_workspace();
    pipeline::release_idle_chunks(unpin);
}

Block allocate_block(int device, size_t bytes) { return {device, allocate(device, bytes), bytes}; }

Block allocate_in_order(int device, void *, size_t bytes) {
    simulated::pass(simulated::Site::kPool);
    return {device, allocate(device, bytes), bytes, true};
}

// Work that the stream does not wait for then meets freed memory.
void deallocate_in_order(Block block, void *stream) {
    static_cast<HostQueue *>(stream)->leave_queued([=] { deallocate(block); });
}

void deallocate(Block block) noexcept { deallocate(block.device, block.pointer); }
size_t pool_bytes(int) { return 0; }

void require_ample_room(int device, void *, size_t bytes) {
    if (free_bytes(device) < bytes) fail(BLASGPU_ERROR_OUT_OF_MEMORY, "too little room");
}

// A graph is all CUDA's work, so no capture ever begins here.
void Backend::begin_capture(int) { fail(BLASGPU_ERROR_NOT_SUPPORTED, "graphs are not simulated"); }
std::unique_ptr<Graph> Backend::end_capture() { reject("no capture has begun"); }
bool Backend::is_capturing() { return false; }
void Backend::refuse_if_capturing(const char *) {}
void Backend::launch(Graph &) {}
Graph::~Graph() = default;
void Graph::finish() {}

} // namespace blasgpu::cuda
