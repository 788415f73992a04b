// Entry points for CUDA graphs.
#include "cuda/runtime/graph.hpp"
#include "cuda/usable.hpp"

#include "api/boundary.hpp"
#include "cuda/runtime/devices.hpp"

using namespace blasgpu;

blasgpu_status blasgpu_capture_begin(blasgpu_context *ctx) {
    return guarded(__func__, [&] {
        Context &context = resolve(ctx);
        const int device = context.preferred_device();
        if (device == kHost)
            fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, "a graph needs a GPU, but ",
                 context.settings.backend == BLASGPU_BACKEND_AUTO
                     ? cuda::why_no_candidate(context.settings.device)
                     : concat("backend is ", kBackendNames[context.settings.backend]));
        context.gpu.begin_capture(device);
    });
}

blasgpu_status blasgpu_capture_end(blasgpu_context *ctx, blasgpu_graph **graph) {
    return guarded(__func__, [&] {
        std::unique_ptr<cuda::Graph> recorded = resolve(ctx).gpu.end_capture();
        if (!graph) return;
        recorded->finish();
        *graph = reinterpret_cast<blasgpu_graph *>(recorded.release());
    });
}

blasgpu_status blasgpu_is_capturing(blasgpu_context *ctx, int *capturing) {
    return guarded(__func__, [&] {
        require_pointer(capturing, "capturing");
        *capturing = resolve(ctx).gpu.is_capturing();
    });
}

blasgpu_status blasgpu_graph_launch(blasgpu_context *ctx, blasgpu_graph *graph) {
    return guarded(__func__, [&] {
        require_pointer(graph, "graph");
        auto &recorded = *reinterpret_cast<cuda::Graph *>(graph);
        Context &context = resolve(ctx);
        context.fixed_placement({{"graph", recorded.device}});
        context.gpu.launch(recorded);
    });
}

blasgpu_status blasgpu_graph_destroy(blasgpu_graph *graph) {
    return guarded(__func__, [&] { delete reinterpret_cast<cuda::Graph *>(graph); });
}
