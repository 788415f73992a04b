#include "cuda/runtime/capture.hpp"

#include <atomic>
#include <mutex>
#include <vector>

#include "cuda/runtime/devices.hpp"

namespace blasgpu::cuda {
namespace {

using Captures = std::map<cudaStream_t, Capture>;

struct Registry {
    std::mutex mutex;
    std::map<Capture::Id, Captures> of_graph;
    std::set<Capture *> in_progress;
    std::atomic<bool> has_in_progress{false};

    // CUDA reports on a thread of its own, perhaps while a holder of `mutex` waits for it.
    std::mutex destroyed_mutex;
    std::vector<Capture::Id> destroyed;
    std::atomic<bool> has_destroyed{false};
};

// Never destroyed, for graphs may outlast static destructors.
Registry &registry() {
    static Registry *instance = new Registry;
    return *instance;
}

std::shared_ptr<void> owner_of(int device, void *pointer) {
    return {pointer, [device, home = Home::of(device)](void *memory) {
                if (!home.is_lost()) Capture::free_when_unused(device, memory);
            }};
}

// CUDA keeps such an object for the graph, its copies and its instances, and their launches.
void report_destruction(cudaGraph_t graph, Capture::Id id) {
    constexpr const char *doing = "tying memory to a graph";
    const cudaHostFn_t report = [](void *id) {
        Capture::note_destroyed(reinterpret_cast<uintptr_t>(id));
    };
    const cudaUserObject_t object = create<cudaUserObject_t, void *, cudaHostFn_t>(
        doing, cudaUserObjectCreate, reinterpret_cast<void *>(uintptr_t(id)), report, 1,
        cudaUserObjectNoDestructorSync);
    check(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove), doing);
}

} // namespace

Capture *Capture::find_or_add(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    Id id = 0;
    cudaGraph_t graph = nullptr;
    check(cudaStreamGetCaptureInfo(stream, &status, &id, &graph), "checking the stream");
    if (status == cudaStreamCaptureStatusNone) return nullptr;
    if (status != cudaStreamCaptureStatusActive)
        fail(BLASGPU_ERROR_DEVICE, "an earlier CUDA call has spoilt the stream's capture");
    const std::lock_guard lock(registry().mutex);
    if (!registry().of_graph.count(id)) report_destruction(graph, id);
    return &registry().of_graph[id].try_emplace(stream, id).first->second;
}

void Capture::note_destroyed(Id id) {
    const std::lock_guard lock(registry().destroyed_mutex);
    registry().destroyed.push_back(id);
    registry().has_destroyed = true;
}

bool Capture::forget_destroyed_graphs() {
    Registry &all = registry();
    if (!all.has_destroyed || all.has_in_progress) return false;
    std::vector<Captures> forgotten; // freed on return, when no lock is held
    const std::scoped_lock lock(all.mutex, all.destroyed_mutex);
    for (const Id id : all.destroyed)
        if (auto entry = all.of_graph.extract(id)) forgotten.push_back(std::move(entry.mapped()));
    all.destroyed.clear();
    all.has_destroyed = false;
    return !forgotten.empty();
}

void Capture::note_in_progress(bool in_progress) {
    const std::lock_guard lock(registry().mutex);
    if (in_progress)
        registry().in_progress.insert(this);
    else
        registry().in_progress.erase(this);
    registry().has_in_progress = !registry().in_progress.empty();
}

bool Capture::is_any_in_progress() { return registry().has_in_progress; }

bool Capture::leave_to_those_in_progress(int device, void *pointer) {
    std::shared_ptr<void> owner; // outlives the lock
    const std::lock_guard lock(registry().mutex);
    for (Capture *capture : registry().in_progress) {
        if (!owner) owner = owner_of(device, pointer);
        capture->inputs_.insert(owner);
    }
    return bool(owner);
}

void Capture::free_when_unused(int device, void *pointer) noexcept {
    if (!lost_by_fork() && !leave_to_those_in_progress(device, pointer))
        release_when_idle(device, cudaFree, pointer);
}

bool Capture::has_spare(int device, size_t bytes) const {
    const auto spare = spares_.lower_bound(bytes);
    return spare != spares_.end() && spare->first / 2 < bytes && spare->second.device == device;
}

Block Capture::allocate(int device, size_t bytes) {
    if (has_spare(device, bytes))
        return std::move(spares_.extract(spares_.lower_bound(bytes)).mapped());

    // Not trimming the pool, which would wait. CUDA's own allocation within a graph would forbid
    // cloning it, and launching it twice with a result still alive.
    const DeviceScope scope(device);
    const BesideCapture beside;
    void *pointer = nullptr;
    check(cudaMalloc(&pointer, bytes), "allocating memory for a graph");
    return {device, pointer, bytes, false, *own_.insert(owner_of(device, pointer)).first};
}

void Capture::deallocate(Block block) {
    if (own_.count(block.owner)) return void(spares_.emplace(block.bytes, std::move(block)));
    const std::shared_ptr<void> owner =
        block.owner ? block.owner : owner_of(block.device, block.pointer);
    const std::lock_guard lock(registry().mutex);
    inputs_.insert(owner);
}

void release_when_idle(int device, cudaError_t (*release)(void *), void *memory) noexcept {
    if (lost_by_fork()) return;
    try {
        const DeviceScope scope(device);
        // Releasing alone is not promised to wait.
        if (!Capture::is_any_in_progress()) cudaDeviceSynchronize();
        release(memory);
    } catch (const std::exception &) {
        // CUDA has shut down or failed, and its hold on the memory went with it.
    }
}

} // namespace blasgpu::cuda
