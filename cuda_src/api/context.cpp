// Entry points for contexts, their settings and their streams.
#include "api/boundary.hpp"

using namespace blasgpu;

blasgpu_status blasgpu_context_create(blasgpu_context **ctx) {
    return guarded(__func__, [&] {
        require_pointer(ctx, "ctx");
        *ctx = new blasgpu_context(/*owns_stream=*/true);
    });
}

blasgpu_status blasgpu_context_destroy(blasgpu_context *ctx) {
    return guarded(__func__, [&] {
        if (ctx) resolve(ctx); // not from its own progress callback
        delete ctx;
    });
}

blasgpu_status blasgpu_set_stream(blasgpu_context *ctx, void *stream) {
    return guarded(__func__, [&] { resolve(ctx).gpu.set_stream(stream); });
}

blasgpu_status blasgpu_get_stream(blasgpu_context *ctx, void **stream) {
    return guarded(__func__, [&] {
        require_pointer(stream, "stream");
        Context &context = resolve(ctx);
        *stream = context.gpu.stream(context.preferred_device());
    });
}

blasgpu_status blasgpu_wait_for_stream(blasgpu_context *ctx, void *stream) {
    return guarded(__func__, [&] {
        Context &context = resolve(ctx);
        const int device = context.preferred_device();
        if (device != kHost) context.gpu.wait_for_stream(device, stream);
    });
}

blasgpu_status blasgpu_synchronize(blasgpu_context *ctx) {
    return guarded(__func__, [&] { resolve(ctx).gpu.synchronize(); });
}

blasgpu_status blasgpu_set_backend(blasgpu_context *ctx, blasgpu_backend backend) {
    return guarded(__func__, [&] {
        if (unsigned(backend) > BLASGPU_BACKEND_CPU)
            reject("backend is ", int(backend),
                   ", but must be BLASGPU_BACKEND_AUTO, _CUDA, _OPENCL or _CPU (0 to 3)");
        resolve(ctx).settings.backend = backend;
    });
}

blasgpu_status blasgpu_set_accuracy(blasgpu_context *ctx, blasgpu_accuracy accuracy) {
    return guarded(__func__, [&] {
        if (unsigned(accuracy) > BLASGPU_ACCURACY_FAST)
            reject("accuracy is ", int(accuracy),
                   ", but must be BLASGPU_ACCURACY_STANDARD, _STRICT or _FAST (0 to 2)");
        resolve(ctx).settings.accuracy = accuracy;
    });
}

blasgpu_status blasgpu_set_device(blasgpu_context *ctx, int device) {
    return guarded(__func__, [&] {
        if (device < Settings::kAnyDevice)
            reject("device is ", device, ", but must be the index of a GPU, or -1");
        resolve(ctx).settings.device = device;
    });
}

blasgpu_status blasgpu_set_gpu_only(blasgpu_context *ctx, int only) {
    return guarded(__func__, [&] { resolve(ctx).gpu_only = only; });
}

blasgpu_status blasgpu_set_guest(blasgpu_context *ctx, int guest) {
    return guarded(__func__, [&] { resolve(ctx).settings.is_guest = guest; });
}

blasgpu_status blasgpu_set_progress(blasgpu_context *ctx, blasgpu_progress_callback callback,
                                    void *user_data, double interval) {
    return guarded(__func__, [&] {
        if (!(interval >= 0)) reject("interval is ", interval, ", but must be at least 0 seconds");
        resolve(ctx).observer = {callback, user_data, interval};
    });
}

blasgpu_status blasgpu_set_option(blasgpu_context *ctx, const char *name, const char *value) {
    return guarded(__func__, [&] {
        require_pointer(name, "name");
        require_pointer(value, "value");
        set_option(resolve(ctx).settings, name, value);
    });
}

blasgpu_status blasgpu_get_option(blasgpu_context *ctx, const char *name, const char **value) {
    return guarded(__func__, [&] {
        require_pointer(name, "name");
        require_pointer(value, "value");
        Context &context = resolve(ctx);
        context.option_text = get_option(context.settings, name);
        *value = context.option_text.c_str();
    });
}
