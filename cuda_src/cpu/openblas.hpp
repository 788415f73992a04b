// OpenBLAS, reached only through its own handle, so that no other BLAS can take its place.
#pragma once

#include <string>

#include "core/matrix.hpp"
#include "core/settings.hpp"

namespace blasgpu::cpu {

class OpenBlas {
public:
    // Loads it on first use.
    static const OpenBlas &instance(OpenBlasCopy copy);

    bool loaded() const { return sgemm_ != nullptr; }
    // Its version and build options, or why it is not loaded.
    const std::string &description() const { return description_; }

    // Whether it can take this host matrix as it is.
    bool accepts(const Matrix &matrix) const;
    // C = alpha A B + beta C, on accepted matrices with C column-major.
    void sgemm(float alpha, const Matrix &a, const Matrix &b, float beta, const Matrix &c) const;

private:
    OpenBlas(const std::string &path, const char *remark);

    void *sgemm_ = nullptr, *sgemv_ = nullptr;
    bool wide_integers_ = false;
    std::string description_;
};

} // namespace blasgpu::cpu
