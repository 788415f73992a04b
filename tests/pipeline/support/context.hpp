#pragma once

#include "blasgpu.h"
#include "support/check.hpp"

// A context that is set to the simulated GPU.
class Context {
public:
    Context() {
        CHECK(blasgpu_context_create(&handle_) == BLASGPU_SUCCESS);
        set("backend", "cuda");
    }
    Context(const Context &) = delete;
    ~Context() { CHECK(blasgpu_context_destroy(handle_) == BLASGPU_SUCCESS); }
    operator blasgpu_context *() const { return handle_; }

    void set(const char *name, const std::string &value) const {
        CHECK(blasgpu_set_option(handle_, name, value.c_str()) == BLASGPU_SUCCESS);
    }
    void set(const char *name, size_t value) const { set(name, std::to_string(value)); }

    bool path_has(const char *text) const {
        return std::string(blasgpu_last_kernel(handle_)).find(text) != std::string::npos;
    }
    blasgpu_transfer_info transfer() const {
        blasgpu_transfer_info info{sizeof info, 0, 0, 0};
        CHECK(blasgpu_last_transfer(handle_, &info) == BLASGPU_SUCCESS);
        return info;
    }

private:
    blasgpu_context *handle_ = nullptr;
};

inline bool error_has(const char *text) {
    return std::string(blasgpu_last_error()).find(text) != std::string::npos;
}
