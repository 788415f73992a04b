// A library takes long to start. The child of a fork that meets that has lost the starting thread,
// and holds a library that can neither be used nor be started again.
#pragma once

#include <atomic>

#include "os/threads.hpp"

namespace blasgpu::os {

// Lives around each start of the library that `Tag` stands for.
template <class Tag>
class Start {
public:
    Start() {
        (void)is_watched_; // a template has only the members that are used
        ++under_way_;
    }
    ~Start() { --under_way_; }
    Start(const Start &) = delete;

    static bool was_cut_by_fork() { return was_cut_; }
    static void count_as_cut() { was_cut_ = true; }

private:
    static void note_fork() {
        if (under_way_ > 0) count_as_cut();
    }

    static inline std::atomic<int> under_way_{0};
    static inline std::atomic<bool> was_cut_{false};
    static inline const bool is_watched_ = (call_in_forked_children(note_fork), true);
};

} // namespace blasgpu::os
