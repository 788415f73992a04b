#include "pipeline/workers.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "pipeline/seating.hpp"

namespace blasgpu::pipeline {
namespace {

// Waking a thread takes as long as several pieces, so one polls for a moment before it sleeps.
constexpr std::chrono::microseconds kPollTime{300};

} // namespace

// A ring of waiting pieces. Workers take from it without a lock, since one that slept on a lock
// would lose more time than a piece takes.
class WorkerPool {
public:
    static WorkerPool &instance() {
        static WorkerPool *pool = new WorkerPool; // its threads outlive static destructors
        return *pool;
    }

    // Returns the number of workers. With 0, the caller has not joined.
    int join(int wanted, const os::CoreSet &cores, int usable_cores) {
        const std::lock_guard lock(callers_mutex_);
        if (cores != cores_ || int(threads_.size()) > wanted) {
            if (callers_ > 0) return 0;
            dismiss_all();
            cores_ = cores;
        }
        if (callers_ == 0) {
            if (int(threads_.size()) < wanted) hire(wanted);
            seating_.make_room_for_caller(threads_);
        }
        const int workers = int(threads_.size());
        callers_ += workers > 0;
        // Several callers need a core each, and one for those that come and go. The count holds
        // until all have left, or workers would stop and start at every call.
        const int cores_left = std::max(usable_cores - callers_ - 1, 0);
        set_working(callers_ > 1 ? std::min<int>(working_, cores_left) : workers);
        return workers;
    }

    void leave() {
        const std::lock_guard lock(callers_mutex_);
        --callers_;
    }

    void push(Task &task, int64_t pieces) {
        std::unique_lock lock(callers_mutex_);
        for (int64_t piece = 0; piece < pieces; ++piece) {
            const uint64_t tail = tail_.load(std::memory_order_relaxed);
            while (tail - head_ == kCapacity) run_one();
            ring_[tail % kCapacity].store(&task, std::memory_order_relaxed);
            tail_.store(tail + 1, std::memory_order_release);
        }
        lock.unlock();
        rouse();
    }

    void rouse() {
        if (sleepers_ == 0) return;
        {
            const std::lock_guard lock(mutex_);
            ++alarms_;
        }
        wake_.notify_all();
    }

    int awake() const { return working_ - sleepers_; }
    bool has_backlog() const { return head_ < tail_; }

    bool run_one() {
        for (uint64_t head = head_; head < tail_;) {
            Task *task = ring_[head % kCapacity].load(std::memory_order_relaxed);
            if (!head_.compare_exchange_weak(head, head + 1)) continue;
            task->run_next_piece();
            return true;
        }
        return false;
    }

private:
    static constexpr uint64_t kCapacity = 1024;

    void hire(int wanted) {
        try {
            threads_.reserve(wanted);
            for (int i = int(threads_.size()); i < wanted; ++i)
                threads_.push_back(os::start_quiet_thread("blasgpu-copy", [this, i] { work(i); }));
            seating_.arrange(threads_, cores_);
        } catch (const std::exception &) {
            // The system refuses more threads. The call is slower, but still right.
        }
    }

    void work(int index) {
        while (!dismissed_) {
            if (index >= working_)
                stand_aside(index);
            else if (!run_one() && !poll())
                sleep();
        }
    }

    void set_working(int count) {
        if (count == working_) return;
        {
            const std::lock_guard lock(mutex_);
            working_ = count;
        }
        recall_.notify_all();
    }

    void stand_aside(int index) {
        std::unique_lock lock(mutex_);
        recall_.wait(lock, [&] { return index < working_ || dismissed_; });
    }

    // One that dozes off just as a piece arrives costs only time, since the caller helps.
    void sleep() {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        wake_.wait(lock, [this, heard = alarms_] { return alarms_ != heard || dismissed_; });
        --sleepers_;
    }

    // It never yields: beside a thread that spins, that would give the core away for milliseconds.
    bool poll() const {
        const auto deadline = std::chrono::steady_clock::now() + kPollTime;
        while (!has_backlog()) {
            if (std::chrono::steady_clock::now() > deadline) return false;
            os::relax();
        }
        return true;
    }

    void dismiss_all() {
        {
            const std::lock_guard lock(mutex_);
            dismissed_ = true;
        }
        wake_.notify_all(), recall_.notify_all();
        for (std::thread &thread : threads_) thread.join();
        threads_.clear();
        seating_ = {};
        dismissed_ = false;
    }

    alignas(64) std::atomic<uint64_t> head_{0};
    alignas(64) std::atomic<uint64_t> tail_{0};
    alignas(64) std::atomic<Task *> ring_[kCapacity] = {};
    std::atomic<int> working_{0}; // the first so many; the rest leave their cores to callers
    std::atomic<int> sleepers_{0};
    uint64_t alarms_ = 0;
    std::atomic<bool> dismissed_{false};
    std::mutex mutex_;
    std::condition_variable wake_, recall_;

    std::mutex callers_mutex_; // guards the ring's tail too
    int callers_ = 0;
    std::vector<std::thread> threads_;
    os::CoreSet cores_;
    Seating seating_;
};

void Task::run_next_piece() {
    body_(next_++);
    left_.fetch_sub(1, std::memory_order_release);
}

Crew::Crew(int most_threads) {
    if (most_threads <= 1) return;
    const os::CoreSet cores = os::allowed_cores();
    const int usable = os::usable_cores(cores), wanted = std::min(most_threads, usable) - 1;
    if (wanted == 0 || (workers_ = WorkerPool::instance().join(wanted, cores, usable)) == 0) return;
    pool_ = &WorkerPool::instance();
    pool_->rouse();
}

Crew::~Crew() {
    if (pool_) pool_->leave();
}

void Crew::post(Task &task, int64_t pieces, std::function<void(int64_t)> body) {
    task.body_ = std::move(body);
    task.next_ = 0;
    task.left_ = pieces;
    if (pool_) return pool_->push(task, pieces);
    while (!task.done()) task.run_next_piece();
}

int Crew::awake() const { return pool_ ? pool_->awake() : 0; }

bool Crew::has_backlog() const { return pool_ && pool_->has_backlog(); }

bool Crew::help() { return pool_ && pool_->run_one(); }

void Crew::wait_for(const Task &task) {
    while (!task.done())
        if (!help()) std::this_thread::yield();
}

} // namespace blasgpu::pipeline
