// Gives each worker cores of its own, away from the calling thread.
//
// When no core is idle, as while another BLAS's threads spin after a call, Linux wakes all the
// workers on the caller's core and leaves them there. That makes a transfer five times slower.
#pragma once

#include <vector>

#include "os/threads.hpp"

namespace blasgpu::pipeline {

class Seating {
public:
    // Deals the cores into one seat for each worker and one for the caller.
    void arrange(std::vector<std::thread> &workers, const os::CoreSet &cores);
    // If the caller now runs in a worker's seat, that worker takes the vacant one.
    void make_room_for_caller(std::vector<std::thread> &workers);

private:
    std::vector<os::CoreSet> seats_; // the workers', in order, and then the vacant one
};

} // namespace blasgpu::pipeline
