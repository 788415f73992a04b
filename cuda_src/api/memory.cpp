// Entry points for the caller's device memory and the context's workspace.
#include "dispatch/memory.hpp"

#include <cstring>

#include "api/boundary.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/pool.hpp"
#include "os/pages.hpp"

using namespace blasgpu;

blasgpu_status blasgpu_malloc(blasgpu_context *ctx, void **pointer, size_t bytes) {
    return guarded(__func__, [&] {
        require_pointer(pointer, "pointer");
        const int device = resolve(ctx).preferred_device();
        *pointer = bytes == 0 ? nullptr : allocate(device, bytes);
    });
}

blasgpu_status blasgpu_malloc_pinned(blasgpu_context *ctx, void **pointer, size_t bytes) {
    return guarded(__func__, [&] {
        require_pointer(pointer, "pointer");
        const int device = resolve(ctx).preferred_device();
        *pointer = bytes == 0 ? nullptr : allocate_pinned(device, bytes);
    });
}

blasgpu_status blasgpu_malloc_async(blasgpu_context *ctx, void **pointer, size_t bytes, int place) {
    static_assert(BLASGPU_HOST == kHost);
    return guarded(__func__, [&] {
        require_pointer(pointer, "pointer");
        Context &context = resolve(ctx);
        if (place < BLASGPU_DEFAULT_PLACE)
            reject("place is ", place,
                   ", but must be the index of a GPU, BLASGPU_HOST (-1) or BLASGPU_DEFAULT_PLACE "
                   "(-2)");
        const int device = place == BLASGPU_DEFAULT_PLACE ? context.preferred_device()
                           : place == kHost               ? kHost
                                                          : cuda::select_device(place);
        *pointer = bytes == 0 ? nullptr : allocate_in_order(context.gpu, device, bytes);
    });
}

blasgpu_status blasgpu_free(blasgpu_context *, void *pointer) {
    return guarded(__func__, [&] {
        if (pointer) deallocate(pointer);
    });
}

// A garbage collector may call it from a progress callback, a new thread or an exit handler.
blasgpu_status blasgpu_free_async(blasgpu_context *ctx, void *pointer) {
    return guarded(__func__, [&] {
        Context *context = ctx ? ctx : Context::of_this_thread_if_any();
        if (pointer) deallocate_in_order(context ? &context->gpu : nullptr, pointer);
    });
}

blasgpu_status blasgpu_get_memory_info(blasgpu_context *ctx, blasgpu_memory_info *info) {
    return guarded(__func__, [&] {
        require_sized(info, "info");
        const int device = resolve(ctx).preferred_device();
        const bool on_host = device == kHost;
        *info = {info->size, allocated_bytes(device), on_host ? 0 : cuda::pool_bytes(device),
                 on_host ? os::available_memory() : cuda::free_bytes(device)};
    });
}

blasgpu_status blasgpu_copy(blasgpu_context *ctx, void *destination, const void *source,
                            size_t bytes) {
    return guarded(__func__, [&] {
        Context &context = resolve(ctx);
        if (bytes == 0) return;
        require_pointer(destination, "destination");
        require_pointer(source, "source");
        if (bytes > PTRDIFF_MAX) reject("bytes is ", bytes, ", which is too large to address");
        const int to = locate(destination), from = locate(source);
        if (to == kHost && from == kHost)
            std::memmove(destination, source, bytes);
        else
            context.gpu.copy(context.settings, destination, to, source, from, bytes);
    });
}

blasgpu_status blasgpu_pointer_device(const void *pointer, int *device) {
    return guarded(__func__, [&] {
        require_pointer(device, "device");
        *device = locate(pointer);
    });
}

blasgpu_status blasgpu_workspace_size(blasgpu_context *ctx, size_t *bytes) {
    return guarded(__func__, [&] {
        require_pointer(bytes, "bytes");
        const Context &context = resolve(ctx);
        *bytes = context.gpu.workspace_size() + context.opencl.workspace_size();
    });
}

blasgpu_status blasgpu_release_workspace(blasgpu_context *ctx) {
    return guarded(__func__, [&] {
        Context &context = resolve(ctx);
        context.opencl.release_workspace();
        context.gpu.release_workspace();
    });
}
