#include "cpu/openblas.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

#include "base/elements.hpp"
#include "base/error.hpp"
#include "cpu/openblas_needs.hpp"
#include "os/libraries.hpp"

namespace blasgpu::cpu {
namespace {

// Wheels add a hash to the name of each library that they hold.
constexpr const char *kNumpyLibrary = "libscipy_openblas64_-";

constexpr const char *kLoader = "openblas/blasgpu_loader.so";

// Builds of OpenBLAS decorate their names in these ways.
constexpr struct {
    const char *prefix;
    const char *suffix;
} kDecorations[] = {{"scipy_", "64_"}, {"scipy_", ""}, {"", "64_"}, {"", ""}};

constexpr struct {
    const char *letter;
    blasgpu_type type;
} kPrecisions[] = {{"s", BLASGPU_TYPE_F32},
                   {"d", BLASGPU_TYPE_F64},
                   {"c", BLASGPU_TYPE_COMPLEX_F32},
                   {"z", BLASGPU_TYPE_COMPLEX_F64}};

// OpenBLAS's addition to CBLAS's transposes.
constexpr int kConjugateOnly = 114;

int operation(bool transposed, bool conjugated) {
    if (conjugated) return transposed ? BLASGPU_CONJ_TRANS : kConjugateOnly;
    return transposed ? BLASGPU_TRANS : BLASGPU_NO_TRANS;
}

// CBLAS takes a real scalar by value, and a complex one by pointer.
template <class T>
struct Factor {
    explicit Factor(const Scalar &scalar) : passed(T(scalar.re)) {}
    T passed;
};

template <class Real>
struct Factor<Complex<Real>> {
    explicit Factor(const Scalar &scalar) : value{Real(scalar.re), Real(scalar.im)} {}
    Factor(const Factor &) = delete;
    Complex<Real> value;
    const void *passed = &value;
};

template <class T>
T *item(const Matrix &batch, int64_t index) {
    return static_cast<T *>(batch.data) + index * batch.stride;
}

template <class T, class Int>
void call_gemm(void *symbol, const Scalar &alpha, const Matrix &a, const Matrix &b,
               const Scalar &beta, const Matrix &c) {
    using Passed = decltype(Factor<T>::passed);
    using Routine = void (*)(int, int, int, Int, Int, Int, Passed, const void *, Int, const void *,
                             Int, Passed, void *, Int);
    const Factor<T> on_product(alpha), on_c(beta);
    for (int64_t i = 0; i < c.count; ++i)
        reinterpret_cast<Routine>(symbol)(BLASGPU_COL_MAJOR, operation(a.row_major, a.conjugated),
                                          operation(b.row_major, b.conjugated), Int(c.rows),
                                          Int(c.cols), Int(a.cols), on_product.passed,
                                          item<T>(a, i), Int(a.ld), item<T>(b, i), Int(b.ld),
                                          on_c.passed, item<T>(c, i), Int(c.ld));
}

// y = alpha A x + beta y, where x and y have one column, and x is not conjugated.
template <class T, class Int>
void call_gemv(void *symbol, const Scalar &alpha, const Matrix &a, const Matrix &x,
               const Scalar &beta, const Matrix &y) {
    using Passed = decltype(Factor<T>::passed);
    using Routine = void (*)(int, int, Int, Int, Passed, const void *, Int, const void *, Int,
                             Passed, void *, Int);
    const auto increment = [](const Matrix &vector) { return vector.row_major ? vector.ld : 1; };
    const Factor<T> on_product(alpha), on_y(beta.is(0) ? Scalar{1} : beta);
    for (int64_t i = 0; i < y.count; ++i) {
        // Some versions of OpenBLAS would keep a NaN in y.
        if (beta.is(0))
            for (int64_t row = 0; row < y.rows; ++row) item<T>(y, i)[row * increment(y)] = {};
        reinterpret_cast<Routine>(symbol)(
            a.row_major ? BLASGPU_ROW_MAJOR : BLASGPU_COL_MAJOR, operation(false, a.conjugated),
            Int(a.rows), Int(a.cols), on_product.passed, item<T>(a, i), Int(a.ld), item<T>(x, i),
            Int(increment(x)), on_y.passed, item<T>(y, i), Int(increment(y)));
    }
}

// OpenBLAS maps a caller's buffer at the first call that needs one, as every solve does, and keeps
// it. By then the room for it may have gone.
void claim_buffer(void *dtrsm) {
    using Routine = void (*)(int, int, int, int, int, int64_t, int64_t, double, const double *,
                             int64_t, double *, int64_t);
    double a = 1, b = 1;
    if (dtrsm)
        reinterpret_cast<Routine>(dtrsm)(BLASGPU_COL_MAJOR, BLASGPU_LEFT, BLASGPU_LOWER,
                                         BLASGPU_NO_TRANS, BLASGPU_UNIT, 1, 1, 1, &a, 1, &b, 1);
}

bool mentions(const std::string &description, const char *word) {
    return description.find(word) != std::string::npos;
}

std::array<int, 3> version_in(const std::string &description) {
    std::array<int, 3> version{};
    std::sscanf(description.c_str(), "OpenBLAS %d.%d.%d", &version[0], &version[1], &version[2]);
    return version;
}

// It has two buffers for each thread that it could start, and at least 50. Each of those threads
// keeps one, and we leave a few for the host's own calls.
int most_calls_at_once(const std::string &description) {
    int threads = 1;
    if (const size_t place = description.find("MAX_THREADS="); place != std::string::npos)
        std::sscanf(&description[place], "MAX_THREADS=%d", &threads);
    return (std::max(2 * threads, 50) - threads) * 7 / 8;
}

// A build for one thread or for OpenMP has no such pool, and may not bear calls from many threads.
// Prescott's kernels are the slow ones that it takes for a processor newer than itself.
bool is_worth_sharing(const std::string &description) {
    return version_in(description) >= std::array{0, 3, 20} &&
           mentions(description, "MAX_THREADS") && !mentions(description, "USE_OPENMP") &&
           !mentions(description, "Prescott");
}

// Its file is named in many ways, but conda's links to it hide that name.
std::string path_of_hosts_copy() {
    constexpr const char *soname = "libopenblas.so.0";
    return os::find_loaded_library(soname) ? soname : os::loaded_library_named("libopenblas");
}

} // namespace

bool has_distant_runs(const Matrix &matrix) {
    return (std::min<int64_t>(matrix.run_count(), 16) - 1) * matrix.ld > INT32_MAX;
}

const OpenBlas &OpenBlas::instance(OpenBlasCopy copy) {
    static std::atomic<const OpenBlas *> known[3];
    if (OpenBlasLoad::was_cut_by_fork())
        fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE,
             "this process was forked while another thread was loading OpenBLAS, which does not "
             "survive that: make one call on the CPU before the first fork");
    std::atomic<const OpenBlas *> &library = known[int(copy)];
    if (!library) {
        const OpenBlasLoad load;
        library = &find_or_load(copy);
    }
    return *library;
}

// OpenBLAS's threads spin for 0.1 s after a call. With two copies in use by turns, each waits for
// the other's to give up their cores, and a product of 0.1 ms takes 16. So the copy that the
// program has already serves us too, and whatever limits its threads limits ours.
const OpenBlas &OpenBlas::find_or_load(OpenBlasCopy copy) {
    // None is destroyed, so that they outlive threads that run at exit.
    if (copy != OpenBlasCopy::kBundled) {
        static const OpenBlas *numpys =
            shared_with("NumPy", os::loaded_library_named(kNumpyLibrary));
        if (numpys) return *numpys;
    }
    if (copy == OpenBlasCopy::kAuto) {
        static const OpenBlas *hosts = shared_with("the program", path_of_hosts_copy());
        if (hosts) return *hosts;
    }
    static const OpenBlas *bundled =
        new OpenBlas(os::path_from_library_folder(BLASGPU_OPENBLAS_PATH), nullptr);
    return *bundled;
}

const OpenBlas *OpenBlas::shared_with(const char *owner, const std::string &path) {
    if (path.empty()) return nullptr;
    std::unique_ptr<const OpenBlas> library(new OpenBlas(path, owner));
    return library->loaded() ? library.release() : nullptr;
}

OpenBlas::OpenBlas(const std::string &path, const char *owner) {
    require_room_for_openblas(path);
    std::string unused, problem = path + " lacks OpenBLAS's CBLAS functions";
    void *loader =
        owner ? nullptr : os::open_private_library(os::path_from_library_folder(kLoader), unused);
    if ((library_ = os::open_private_library(path, problem))) {
        for (const auto &[prefix, suffix] : kDecorations) {
            prefix_ = prefix, suffix_ = suffix;
            void *get_config = find("openblas_get_config");
            loaded_ = get_config != nullptr;
            for (const auto &[letter, type] : kPrecisions) {
                const std::string start = std::string("cblas_") + letter;
                routines_[type] = {find(start + "gemm"), find(start + "gemv")};
                loaded_ &= routines_[type].gemm && routines_[type].gemv;
            }
            if (!loaded_) continue;
            count_threads_ = reinterpret_cast<int (*)()>(find("openblas_get_num_threads"));
            description_ = reinterpret_cast<const char *(*)()>(get_config)();
            if (owner && !(loaded_ = is_worth_sharing(description_))) return;
            guard_calls(most_calls_at_once(description_), /*was_loaded_by_host=*/owner, loader);
            wide_integers_ = mentions(description_, "USE64BITINT");
            const std::array<int, 3> version = version_in(description_);
            overreads_ = version >= std::array{0, 3, 21} && version <= std::array{0, 3, 23};
            own_lapack_ = resolves_to_itself("dgemm_") && resolves_to_itself("dgeqrf_");
            if (owner) description_ += std::string(", shared with ") + owner;
            claim_buffer(find("cblas_dtrsm"));
            return;
        }
    }
    description_ = "OpenBLAS cannot be loaded: " + problem;
}

void *OpenBlas::find(const std::string &name) const {
    return os::find_symbol(library_, prefix_ + name + suffix_);
}

void *OpenBlas::find_once(std::atomic<void *> &known, const char *name, const char *ending) const {
    if (!known) known = find(std::string(name) + ending);
    if (!known) fail(BLASGPU_ERROR_NOT_SUPPORTED, "this OpenBLAS lacks ", name, ending);
    return known;
}

// A copy that the program has loaded finds a name where the program would. Nobody else's BLAS has
// the prefix of PyPI's builds.
bool OpenBlas::resolves_to_itself(const char *name) const {
    void *own = find(name), *programs = os::find_global_symbol(std::string(name) + suffix_);
    return own && (*prefix_ || !programs || programs == own);
}

PoolShare OpenBlas::share_for(const GemmShape &shape, blasgpu_type type) const {
    constexpr double work_per_thread = 1 << 18;
    const double work = double(shape.m) * shape.n * shape.k * (is_complex(type) ? 8 : 1);
    if (work < 2 * work_per_thread) return {};
    const int all = threads();
    const bool is_gemv = shape.m == 1 || shape.n == 1;
    return {is_gemv ? all : int(std::min<double>(all, work / work_per_thread)), all};
}

bool OpenBlas::accepts(const Matrix &matrix, blasgpu_type type) const {
    // With 32-bit sizes, keep whole offsets in range too: not every kernel widens them.
    const bool fits = wide_integers_ || matrix.ld <= INT32_MAX / matrix.run_count();
    return fits && matrix.plain() && matrix.type == type && matrix.aligned();
}

void OpenBlas::gemm(const Scalar &alpha, const Matrix &a, const Matrix &b, const Scalar &beta,
                    const Matrix &c) const {
    const int64_t m = c.rows, n = c.cols, k = a.cols;
    if (has_distant_runs(a) && a.row_major) {
        gemm(alpha, a.block(0, 0, m / 2, k), b, beta, c.block(0, 0, m / 2, n));
        gemm(alpha, a.block(m / 2, 0, m, k), b, beta, c.block(m / 2, 0, m, n));
    } else if (has_distant_runs(c) || (has_distant_runs(b) && !b.row_major)) {
        gemm(alpha, a, b.block(0, 0, k, n / 2), beta, c.block(0, 0, m, n / 2));
        gemm(alpha, a, b.block(0, n / 2, k, n), beta, c.block(0, n / 2, m, n));
    } else if (has_distant_runs(a) || has_distant_runs(b)) {
        gemm(alpha, a.block(0, 0, m, k / 2), b.block(0, 0, k / 2, n), beta, c);
        gemm(alpha, a.block(0, k / 2, m, k), b.block(k / 2, 0, k, n), {1}, c);
    } else {
        gemm_at_once(alpha, a, b, beta, c);
    }
}

void OpenBlas::gemm_at_once(const Scalar &alpha, const Matrix &a, const Matrix &b,
                            const Scalar &beta, const Matrix &c) const {
    const Routines &routines = routines_[c.type];
    with_sum_type(c.type, [&](auto element) {
        using T = decltype(element);
        const auto gemm = wide_integers_ ? call_gemm<T, int64_t> : call_gemm<T, int32_t>;
        if (reads_past_vectors(c.type)) return gemm(routines.gemm, alpha, a, b, beta, c);
        // OpenBLAS's gemm would pack the matrix for a single use, which takes several times as
        // long.
        const auto gemv = wide_integers_ ? call_gemv<T, int64_t> : call_gemv<T, int32_t>;
        if (c.cols == 1 && !b.conjugated) return gemv(routines.gemv, alpha, a, b, beta, c);
        if (c.rows == 1 && !a.conjugated)
            return gemv(routines.gemv, alpha, b.transposed(), a.transposed(), beta, c.transposed());
        gemm(routines.gemm, alpha, a, b, beta, c);
    });
}

} // namespace blasgpu::cpu
