// A CUDA graph that the library itself captures. Needs no CUDA header.
#pragma once

#include "cuda/runtime/primary_context.hpp"

struct CUgraphExec_st;

namespace blasgpu::cuda {

class Capture;

class Graph {
public:
    // Begins to capture stream().
    explicit Graph(int device);
    ~Graph();
    Graph(const Graph &) = delete;

    void *stream() const { return stream_; }
    void finish();
    void launch(void *stream);

    const int device;

private:
    // Returns a cudaGraph_t, or NULL if the capture was spoilt.
    void *end_capture() noexcept;

    const Home home_;
    Stream stream_ = nullptr;    // until the capture ends
    Capture *capture_ = nullptr; // likewise
    unsigned long long id_ = 0;
    CUgraphExec_st *instance_ = nullptr;
};

} // namespace blasgpu::cuda
