#pragma once

#include "cuda/runtime/primary_context.hpp"

struct CUevent_st;

namespace blasgpu::cuda {

// A point in a stream. Before the first `record`, there is nothing to wait for.
class Event {
public:
    Event();
    Event(const Event &) = delete;
    ~Event();

    void record(Stream stream);
    void hold_back(Stream stream) const;
    bool has_passed() const;
    void wait() const;

private:
    const Home home_ = Home::current();
    CUevent_st *const event_;
};

} // namespace blasgpu::cuda
