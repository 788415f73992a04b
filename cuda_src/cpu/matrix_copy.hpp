// A host matrix in a form that OpenBLAS takes, through a copy if need be.
#pragma once

#include <memory>

#include "base/convert.hpp"
#include "cpu/openblas.hpp"

namespace blasgpu::cpu {

// to = from, in any layouts. The mask is for column-major views of them.
void copy_matrix(const Matrix &from, const Matrix &to, const Mask &mask = {});

class UsableMatrix : public Matrix {
public:
    enum class Form { kAnyLayout, kColumnMajor, kCopy };

    // For one item. Only what the mask shows is read or written.
    UsableMatrix(const OpenBlas &library, const Matrix &original, Form form, const Mask &mask = {});
    void write_back() const;

private:
    const Matrix original_;
    const Mask mask_;
    std::unique_ptr<char[]> memory_;
};

} // namespace blasgpu::cpu
