#include "opencl/clblast_library.hpp"

#include "base/error.hpp"
#include "os/libraries.hpp"

namespace blasgpu::opencl {

Clblast::Clblast() {
    std::string reason;
    void *handle = os::open_library("libclblast.so.1", reason);
    if (!handle) {
        problem = concat("CLBlast cannot be loaded (", reason,
                         "): install it, such as Debian's libclblast1");
        return;
    }
    const auto find = [&](auto &function, char letter, const char *rest) {
        const std::string name = concat("CLBlast", letter, rest);
        os::bind_symbol(function, handle, name);
        if (!function) problem = concat("CLBlast lacks ", name, ": install 1.5 or later");
    };
    const auto find_all = [&](auto &of_type, char letter) {
        find(of_type.scratch_size, letter, "GemmTempBufferSize");
        find(of_type.gemm, letter, "gemmWithTempBuffer");
        find(of_type.batch, letter, "gemmStridedBatched");
    };
    auto &[s, d, c, z] = functions;
    find_all(s, 'S'), find_all(d, 'D'), find_all(c, 'C'), find_all(z, 'Z');
}

const Clblast &clblast_library() {
    static const Clblast *instance = new Clblast;
    return *instance;
}

const char *why_no_clblast() {
    return clblast_library().problem.empty() ? nullptr : clblast_library().problem.c_str();
}

} // namespace blasgpu::opencl
