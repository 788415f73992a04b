// The threads that copy, convert and fault in host memory. They never call the device.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace blasgpu::pipeline {

// Work in pieces that may run at once. It must stay where it is until it is done.
class Task {
public:
    bool done() const { return left_.load(std::memory_order_acquire) == 0; }

private:
    friend class Crew;
    friend class WorkerPool;
    void run_next_piece();

    std::function<void(int64_t piece)> body_;
    std::atomic<int64_t> next_{0}, left_{0};
};

// One call's use of the process's workers, which calls that run at once share. If they are busy
// with a call that allows more threads or other cores, this one does its own copying.
class Crew {
public:
    // `most_threads` counts the caller's.
    explicit Crew(int most_threads);
    ~Crew();
    Crew(const Crew &) = delete;
    Crew &operator=(const Crew &) = delete;

    int workers() const { return workers_; }
    int awake() const;
    // Pieces start in the order of posting. With no workers, they run before this returns.
    void post(Task &task, int64_t pieces, std::function<void(int64_t piece)> body);
    bool has_backlog() const;
    // Runs one waiting piece on the calling thread, if there is one.
    bool help();
    void wait_for(const Task &task);

private:
    class WorkerPool *pool_ = nullptr;
    int workers_ = 0;
};

} // namespace blasgpu::pipeline
