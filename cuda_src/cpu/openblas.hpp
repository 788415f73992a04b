// OpenBLAS, reached only through its own handle, so that no other BLAS can take its place.
#pragma once

#include <atomic>
#include <string>

#include "base/problems/request.hpp"
#include "base/settings.hpp"
#include "cpu/call_gate.hpp"

namespace blasgpu::cpu {

// Its place among s, d, c and z.
constexpr int blas_index_of(blasgpu_type type) { return 2 * is_complex(type) + is_double(type); }

// The AVX-512 kernels for small sizes reach 16 rows or columns at once, by 32-bit offsets.
bool has_distant_runs(const Matrix &matrix);

class OpenBlas {
public:
    // Of the scratch memory for one call, in the builds with least. OpenBLAS never checks it.
    static constexpr int64_t kBufferBytes = 32 << 20;

    // Loads it on first use.
    static const OpenBlas &instance(OpenBlasCopy copy);

    bool loaded() const { return loaded_; }
    // Its version and build options, or why it is not loaded.
    const std::string &description() const { return description_; }

    bool has_wide_integers() const { return wide_integers_; }
    // Versions 0.3.21 to 0.3.23 read one increment past the end of x in complex gemv and dot.
    bool reads_past_vectors(blasgpu_type type) const { return overreads_ && is_complex(type); }
    // Whether it has LAPACK, and no library that came earlier takes the calls which that makes.
    bool has_own_lapack() const { return own_lapack_; }
    int threads() const { return count_threads_ ? count_threads_() : 1; }
    // About how it shares out a product.
    PoolShare share_for(const GemmShape &shape, blasgpu_type type) const;
    // A function by its plain name, such as "cblas_ddot" or "csyr_", or NULL.
    void *find(const std::string &name) const;
    // Looking a name up takes longer than a small call. Fails if there is no such function.
    void *find_once(std::atomic<void *> &known, const char *name, const char *ending = "") const;
    mutable std::atomic<void *> known_lapack[8][4] = {}, known_trsm[4] = {}, known_trsv[4] = {};
    mutable std::atomic<void *> known_functions[kMostRoutines] = {}; // by the routine's index
    mutable std::atomic<void *> known_sasum{};                       // for scasum

    // Whether it can take this host matrix as it is, for a product in `type`.
    bool accepts(const Matrix &matrix, blasgpu_type type) const;
    // C = alpha A B + beta C for each item, on accepted matrices with C column-major.
    void gemm(const Scalar &alpha, const Matrix &a, const Matrix &b, const Scalar &beta,
              const Matrix &c) const;
    void gemm(const Gemm &in_place) const {
        gemm(in_place.alpha, in_place.a, in_place.b, in_place.beta, in_place.d);
    }

private:
    // The owner is who else has loaded it, or NULL.
    OpenBlas(const std::string &path, const char *owner);
    static const OpenBlas &find_or_load(OpenBlasCopy copy);
    static const OpenBlas *shared_with(const char *owner, const std::string &path);

    bool resolves_to_itself(const char *name) const;
    void gemm_at_once(const Scalar &alpha, const Matrix &a, const Matrix &b, const Scalar &beta,
                      const Matrix &c) const;

    struct Routines {
        void *gemm, *gemv;
    } routines_[kLastType + 1] = {}; // by type
    void *library_ = nullptr;
    int (*count_threads_)() = nullptr;
    const char *prefix_ = "", *suffix_ = "";
    bool loaded_ = false, wide_integers_ = false, overreads_ = false, own_lapack_ = false;
    std::string description_;
};

} // namespace blasgpu::cpu
