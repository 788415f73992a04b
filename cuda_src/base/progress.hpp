// How far a call has come: reports to the caller, and whether the output has been touched.
#pragma once

#include <chrono>

#include "blasgpu.h"

namespace blasgpu {

struct Observer {
    blasgpu_progress_callback callback = nullptr;
    void *user_data = nullptr;
    double interval = 0;
    bool is_being_called = false;
};

class Progress {
public:
    explicit Progress(Observer &observer);

    // A call of several equal rounds says which comes next, counting from 0.
    void begin_round(int64_t index, int64_t count) {
        round_ = index, rounds_ = count, part_ = {0, 1};
    }
    // Later shares count within this part of the round.
    void begin_part(double from, double to) { part_ = {from, to}; }
    // Cheap enough for a polling loop. Fails with BLASGPU_ERROR_INTERRUPTED if the caller says so.
    void report(double share);
    void finish();

    bool output_changed = false;

private:
    using Clock = std::chrono::steady_clock;
    bool asks_to_stop(double done);

    Observer &observer_;
    struct {
        double from, to;
    } part_{0, 1};
    int64_t round_ = 0, rounds_ = 1;
    double reported_ = -1;
    Clock::time_point last_report_;
};

} // namespace blasgpu
