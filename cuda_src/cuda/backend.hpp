// A context's side of the CUDA back end. Needs no CUDA header, and starts CUDA only when used.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "array/map.hpp"
#include "array/problem.hpp"
#include "base/outcome.hpp"
#include "base/problems/operation.hpp"
#include "base/problems/pointer_batch.hpp"
#include "base/problems/solver.hpp"
#include "base/progress.hpp"
#include "base/settings.hpp"

namespace blasgpu::cuda {

class Graph;
class HostQueue;

class Backend {
public:
    explicit Backend(bool owns_stream);
    ~Backend();

    void set_stream(void *stream);
    // `device` may be kHost, where there is no stream but one that the caller gave.
    void *stream(int device);
    void wait_for_stream(int device, void *other);
    void synchronize();

    void begin_capture(int device);
    std::unique_ptr<Graph> end_capture();
    bool is_capturing();
    void refuse_if_capturing(const char *what = "a call with an array or a result in host memory");
    void launch(Graph &graph);

    // `to` and `from` say where the two are. If either is kHost, it waits.
    void copy(const Settings &settings, void *destination, int to, const void *source, int from,
              size_t bytes);
    void copy_items(const ItemCopy &copy);
    // These two are for arrays on one GPU, of which no input would be overwritten.
    void map(const Settings &settings, const Map &problem);
    void run(const Settings &settings, const ArrayProblem &problem);
    // Adds to `outcome`. See pipeline::gemm for `most_seconds`.
    void gemm(int device, const Settings &settings, const Gemm &problem, double most_seconds,
              Progress &progress, Outcome &outcome);
    // Likewise. With too little memory, it fails before it has done anything. A reduction may
    // come with an update that can_fuse() with it.
    void perform(int device, const Settings &settings, const Operation &operation,
                 Progress &progress, Outcome &outcome, const Operation *update = nullptr);
    // Likewise. No output may overlap another.
    void solve(int device, const Settings &settings, const SolverProblem &problem,
               Progress &progress, Outcome &outcome);
    // Fails if that would for lack of memory. It touches no operand.
    void reserve(int device, const Settings &settings, const SolverProblem &problem);
    double last_fallback();

    size_t workspace_size() const;
    void release_workspace();

private:
    // The GPU's queue, set to the context's stream. That GPU must be current.
    HostQueue &queue(int device);

    std::optional<void *> given_stream_; // without one, each queue makes its own
    std::map<int, std::unique_ptr<HostQueue>> queues_;
    std::unique_ptr<Graph> recording_;
    std::optional<void *> stream_before_recording_;
    int last_device_ = kHost;
};

} // namespace blasgpu::cuda
