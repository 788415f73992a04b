#include "cpu/openblas.hpp"

#include "os/gpus.hpp"
#include "os/libraries.hpp"

namespace blasgpu::cpu {
namespace {

// Wheels add a hash to the name of each library that they hold.
constexpr const char *kNumpyLibrary = "libscipy_openblas64_-";

// Builds of OpenBLAS decorate their names in these ways.
constexpr struct {
    const char *prefix;
    const char *suffix;
} kDecorations[] = {{"scipy_", "64_"}, {"scipy_", ""}, {"", "64_"}, {"", ""}};

template <class Int>
void call_sgemm(void *symbol, float alpha, const Matrix &a, const Matrix &b, float beta,
                const Matrix &c) {
    using Sgemm = void (*)(int, int, int, Int, Int, Int, float, const void *, Int, const void *,
                           Int, float, void *, Int);
    const auto transpose = [](const Matrix &x) {
        return x.row_major ? BLASGPU_TRANS : BLASGPU_NO_TRANS;
    };
    reinterpret_cast<Sgemm>(symbol)(BLASGPU_COL_MAJOR, transpose(a), transpose(b), Int(c.rows),
                                    Int(c.cols), Int(a.cols), alpha, a.data, Int(a.ld), b.data,
                                    Int(b.ld), beta, c.data, Int(c.ld));
}

// y = alpha A x + beta y, where x and y have one column.
template <class Int>
void call_sgemv(void *symbol, float alpha, const Matrix &a, const Matrix &x, float beta,
                const Matrix &y) {
    using Sgemv = void (*)(int, int, Int, Int, float, const void *, Int, const void *, Int, float,
                           void *, Int);
    const auto increment = [](const Matrix &vector) { return vector.row_major ? vector.ld : 1; };
    // Some versions of OpenBLAS would keep a NaN in y.
    if (beta == 0)
        for (int64_t i = 0; i < y.rows; ++i) static_cast<float *>(y.data)[i * increment(y)] = 0;
    reinterpret_cast<Sgemv>(symbol)(a.row_major ? BLASGPU_ROW_MAJOR : BLASGPU_COL_MAJOR,
                                    BLASGPU_NO_TRANS, Int(a.rows), Int(a.cols), alpha, a.data,
                                    Int(a.ld), x.data, Int(increment(x)), beta == 0 ? 1 : beta,
                                    y.data, Int(increment(y)));
}

} // namespace

// OpenBLAS's threads spin for 0.1 s after a call. With two copies in use by turns, each waits for
// the other's to give up their cores, and a product of 0.1 ms takes 16. NumPy's wheel holds the
// same distribution as ours, so that one copy can serve both.
const OpenBlas &OpenBlas::instance(OpenBlasCopy copy) {
    // Neither is destroyed, so that they outlive threads that run at exit.
    static const bool beside_gpu = os::may_have_gpu();
    if (copy == OpenBlasCopy::kNumpy || (copy == OpenBlasCopy::kAuto && beside_gpu)) {
        static const OpenBlas *numpys = []() -> const OpenBlas * {
            const std::string path = os::loaded_library_named(kNumpyLibrary);
            return path.empty() ? nullptr : new OpenBlas(path, ", shared with NumPy");
        }();
        if (numpys && numpys->loaded()) return *numpys;
    }
    static const OpenBlas *bundled =
        new OpenBlas(os::path_from_library_folder(BLASGPU_OPENBLAS_PATH), "");
    return *bundled;
}

OpenBlas::OpenBlas(const std::string &path, const char *remark) {
    std::string problem = path + " lacks OpenBLAS's CBLAS functions";
    if (void *library = os::open_private_library(path, problem)) {
        for (const auto &[prefix, suffix] : kDecorations) {
            const auto find = [&](const std::string &name) {
                return os::find_symbol(library, prefix + name + suffix);
            };
            void *get_config = find("openblas_get_config");
            sgemv_ = find("cblas_sgemv");
            if (!get_config || !sgemv_ || !(sgemm_ = find("cblas_sgemm"))) continue;
            description_ = reinterpret_cast<const char *(*)()>(get_config)() + std::string(remark);
            wide_integers_ = description_.find("USE64BITINT") != std::string::npos;
            return;
        }
    }
    description_ = "OpenBLAS cannot be loaded: " + problem;
}

bool OpenBlas::accepts(const Matrix &matrix) const {
    // With 32-bit sizes, keep whole offsets in range too: not every kernel widens them.
    const bool fits = wide_integers_ || matrix.ld <= INT32_MAX / matrix.run_count();
    return fits && matrix.plain() && matrix.type == BLASGPU_TYPE_F32 && matrix.aligned();
}

void OpenBlas::sgemm(float alpha, const Matrix &a, const Matrix &b, float beta,
                     const Matrix &c) const {
    // OpenBLAS's sgemm would pack the matrix for a single use, which takes several times as long.
    const auto sgemv = wide_integers_ ? call_sgemv<int64_t> : call_sgemv<int32_t>;
    if (c.cols == 1) return sgemv(sgemv_, alpha, a, b, beta, c);
    if (c.rows == 1)
        return sgemv(sgemv_, alpha, b.transposed(), a.transposed(), beta, c.transposed());
    (wide_integers_ ? call_sgemm<int64_t> : call_sgemm<int32_t>)(sgemm_, alpha, a, b, beta, c);
}

} // namespace blasgpu::cpu
