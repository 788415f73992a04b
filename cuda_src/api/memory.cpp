// Entry points for the caller's device memory and the context's workspace.
#include "core/memory.hpp"

#include <cstring>

#include "api/boundary.hpp"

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

blasgpu_status blasgpu_free(blasgpu_context *, void *pointer) {
    return guarded(__func__, [&] {
        if (pointer) deallocate(pointer);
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
        *bytes = resolve(ctx).gpu.workspace_size();
    });
}

blasgpu_status blasgpu_release_workspace(blasgpu_context *ctx) {
    return guarded(__func__, [&] { resolve(ctx).gpu.release_workspace(); });
}
