"""Stand-ins for cuBLAS and CUDA's runtime, on host memory, for the benchmark's tests."""

import subprocess

from pyblasgpu._core.library import NATIVE_DIR

# The functions that the benchmark calls, as cuBLAS documents them. They refuse padding and unknown
# constants, and `last_routine` tells which one ran.
_CUBLAS = """
#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef long double complex number;
enum { R_32F = 0, R_64F = 1, R_16F = 2, C_32F = 4, C_64F = 5, R_16BF = 14 };
enum { INVALID_VALUE = 7, NOT_SUPPORTED = 15 };
const char *last_routine = "";

static int fraction_bits(int type) { return type == R_16F ? 10 : 7; }
static int least_exponent(int type) { return type == R_16F ? -14 : -126; }

static number load(int type, const void *x, long long i) {
    if (type == R_32F) return ((const float *)x)[i];
    if (type == R_64F) return ((const double *)x)[i];
    if (type == C_32F) return ((const float complex *)x)[i];
    if (type == C_64F) return ((const double complex *)x)[i];
    int bits = ((const uint16_t *)x)[i], p = fraction_bits(type), size = bits & 0x7fff;
    int above = size >> p > 1 ? (size >> p) - 1 : 0;
    return ldexp(size - (above << p), least_exponent(type) + above - p) * (bits >> 15 ? -1 : 1);
}

static void store(int type, void *x, long long i, number value) {
    if (type == R_32F) ((float *)x)[i] = value;
    else if (type == R_64F) ((double *)x)[i] = value;
    else if (type == C_32F) ((float complex *)x)[i] = value;
    else if (type == C_64F) ((double complex *)x)[i] = value;
    else {
        double real = value;
        int p = fraction_bits(type), least = least_exponent(type);
        int exponent = ilogb(real) > least ? ilogb(real) : least;
        int size = ((exponent - least) << p) + (int)rint(ldexp(fabs(real), p - exponent));
        ((uint16_t *)x)[i] = (real < 0) << 15 | size;
    }
}

static number entry(int type, const void *x, long long start, int op, int i, int j, int ld) {
    number value = load(type, x, start + (op ? j + i * ld : i + j * ld));
    return op == 2 ? conjl(value) : value;
}

static int gemm(const char *name, int type, int ta, int tb, int m, int n, int k, const void *alpha,
                const void *a, int lda, long long sa, const void *b, int ldb, long long sb,
                const void *beta, void *c, int ldc, long long sc, int count) {
    if (lda != (ta ? k : m) || ldb != (tb ? n : k) || ldc != m || ta > 2 || tb > 2)
        return INVALID_VALUE;
    int scalar = type == R_16F || type == R_16BF ? R_32F : type;
    number scale = load(scalar, alpha, 0), keep = load(scalar, beta, 0);
    for (int item = 0; item < count; ++item)
        for (int i = 0; i < m; ++i)
            for (int j = 0; j < n; ++j) {
                number sum = 0;
                for (int p = 0; p < k; ++p)
                    sum += entry(type, a, item * sa, ta, i, p, lda) *
                           entry(type, b, item * sb, tb, p, j, ldb);
                long long at = item * sc + i + j * ldc;
                store(type, c, at, scale * sum + (keep == 0 ? 0 : keep * load(type, c, at)));
            }
    last_routine = name;
    return 0;
}

#define GEMM(name, type, size)                                                                   \\
    int name(void *handle, int ta, int tb, size m, size n, size k, const void *alpha,            \\
             const void *a, size lda, const void *b, size ldb, const void *beta, void *c,        \\
             size ldc) {                                                                         \\
        if (*(int *)handle != 1) return 1;                                                       \\
        return gemm(#name, type, ta, tb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0,  \\
                    1);                                                                          \\
    }
#define FAMILY(letter, type)                                                                     \\
    GEMM(cublas##letter##gemm_v2, type, int)                                                     \\
    GEMM(cublasXt##letter##gemm, type, size_t)                                                   \\
    int cublas##letter##gemmStridedBatched(                                                      \\
        void *handle, int ta, int tb, int m, int n, int k, const void *alpha, const void *a,     \\
        int lda, long long sa, const void *b, int ldb, long long sb, const void *beta, void *c,  \\
        int ldc, long long sc, int count) {                                                      \\
        return gemm(__func__, type, ta, tb, m, n, k, alpha, a, lda, sa, b, ldb, sb, beta, c,     \\
                    ldc, sc, count);                                                             \\
    }
FAMILY(S, R_32F) FAMILY(D, R_64F) FAMILY(C, C_32F) FAMILY(Z, C_64F)
GEMM(cublasZgemm3m, C_64F, int)

int cublasGemmEx(void *handle, int ta, int tb, int m, int n, int k, const void *alpha,
                 const void *a, int a_type, int lda, const void *b, int b_type, int ldb,
                 const void *beta, void *c, int c_type, int ldc, int compute, int algorithm) {
    if (a_type != c_type || b_type != c_type || algorithm != -1 || (compute != 68 && compute != 77))
        return INVALID_VALUE;
    if (getenv("STAND_IN_LACKS_BF16") && c_type == R_16BF) return NOT_SUPPORTED;
    return gemm(compute == 68 ? "cublasGemmEx 32F" : "cublasGemmEx TF32", c_type, ta, tb, m, n, k,
                alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}
int cublasCreate_v2(int **handle) { *handle = calloc(2, sizeof(int)); **handle = 1; return 0; }
int cublasSetPointerMode_v2(int *handle, int mode) { handle[1] = mode; return 0; }
int cublasDestroy_v2(void *handle) { return 0; }
int cublasGetVersion_v2(void *handle, int *version) { *version = 130102; return 0; }
int cublasXtCreate(int **handle) { *handle = calloc(1, sizeof(int)); return 0; }
int cublasXtDestroy(int *handle) { free(handle); return 0; }
int cublasXtDeviceSelect(int *handle, int count, int *ids) { *handle = count; return ids[0]; }
int cublasXtSetBlockDim(int *handle, int side) { return side < 1; }
int cublasXtSetPinningMemMode(int *handle, int mode) { return mode > 1; }
"""

# "Device" memory is the host's, with a mark before it, so that a copy in the wrong direction fails.
_CUDART = """
static int allocate(char **pointer, size_t bytes, char mark) {
    *pointer = (char *)malloc(bytes + 16) + 16;
    (*pointer)[-1] = mark;
    return 0;
}
static int release(char *pointer, char mark) {
    if (pointer[-1] != mark) return 1;
    free(pointer - 16);
    return 0;
}
int cudaMalloc(char **pointer, size_t bytes) { return allocate(pointer, bytes, 'd'); }
int cudaMallocHost(char **pointer, size_t bytes) { return allocate(pointer, bytes, 'h'); }
int cudaFree(char *pointer) { return release(pointer, 'd'); }
int cudaFreeHost(char *pointer) { return release(pointer, 'h'); }
int cudaStreamCreate(void **stream) { *stream = stream; return 0; }
int cudaStreamDestroy(void *stream) { return 0; }
int cudaDeviceSynchronize(void) { return 0; }
int cudaMemcpy(char *to, const char *from, size_t bytes, int kind) {
    if ((kind == 1 ? to : from)[-1] != 'd') return 1;
    memcpy(to, from, bytes);
    return 0;
}
int cudaMemcpyAsync(char *to, const char *from, size_t bytes, int kind, void *stream) {
    return cudaMemcpy(to, from, bytes, kind);
}
"""

# cuBLAS's other routines take the arguments of Fortran's, so these pass them on to OpenBLAS.
# S, U, T and D are the enums of side, uplo, trans and diag; i is an int, and p a pointer.
_FORWARDED = {
    "Srot Drot Csrot Zdrot": "ipipipp",
    "Srotm Drotm": "ipipip",
    "?swap ?copy": "ipipi",
    "?scal Csscal Zdscal": "ippi",
    "?axpy": "ippipi",
    "?gemv": "Tiippipippi",
    "?gbmv": "Tiiiippipippi",
    "Ssymv Dsymv Chemv Zhemv": "Uippipippi",
    "Ssbmv Dsbmv Chbmv Zhbmv": "Uiippipippi",
    "Sspmv Dspmv Chpmv Zhpmv": "Uipppippi",
    "?trmv ?trsv": "UTDipipi",
    "?tbmv ?tbsv": "UTDiipipi",
    "?tpmv ?tpsv": "UTDippi",
    "Sger Dger Cgeru Zgeru Cgerc Zgerc": "iippipipi",
    "?syr Cher Zher": "Uippipi",
    "Sspr Dspr Chpr Zhpr": "Uippip",
    "Ssyr2 Dsyr2 Cher2 Zher2": "Uippipipi",
    "Sspr2 Dspr2 Chpr2 Zhpr2": "Uippipip",
    "?symm Chemm Zhemm": "SUiippipippi",
    "?syrk Cherk Zherk": "UTiippippi",
    "?syr2k Cher2k Zher2k": "UTiippipippi",
    "?trsm": "SUTDiippipi",
}
_ENUM_LETTERS = {"S": "LR", "U": "LU", "T": "NTC", "D": "NU"}

# Those that differ from Fortran's. A result in device memory needs the handle's device mode.
_IRREGULAR = """
#define REDUCTION(name, type, result_type, term, total)                                          \\
    int name(int *handle, int n, const void *x, int incx, result_type *result) {                 \\
        long double sum = 0;                                                                     \\
        for (int i = 0; i < n; ++i) { number v = load(type, x, i * incx); sum += term; }         \\
        *result = total;                                                                         \\
        return handle[1] != 1;                                                                   \\
    }
#define DOT(name, type, change)                                                                  \\
    int name(int *handle, int n, const void *x, int incx, const void *y, int incy, void *r) {    \\
        number sum = 0;                                                                          \\
        for (int i = 0; i < n; ++i)                                                              \\
            sum += change(load(type, x, i * incx)) * load(type, y, i * incy);                    \\
        store(type, r, 0, sum);                                                                  \\
        return handle[1] != 1;                                                                   \\
    }
static long double size_of(number v) { return fabsl(creall(v)) + fabsl(cimagl(v)); }
#define IRREGULAR(L, l, prefix, type, real, bytes)                                               \\
    REDUCTION(cublas##prefix##nrm2_v2, type, real, v * conjl(v), sqrtl(sum))                     \\
    REDUCTION(cublas##prefix##asum_v2, type, real, size_of(v), sum)                              \\
    int cublasI##l##amax_v2(int *handle, int n, const void *x, int incx, int *result) {          \\
        int best = 0;                                                                            \\
        for (int i = 0; i < n; ++i)                                                              \\
            if (size_of(load(type, x, i * incx)) > size_of(load(type, x, best * incx))) best = i;\\
        *result = best + 1;                                                                      \\
        return handle[1] != 1;                                                                   \\
    }                                                                                            \\
    int cublas##L##geam(int *handle, int ta, int tb, int m, int n, const void *alpha,            \\
                        const void *a, int lda, const void *beta, const void *b, int ldb,        \\
                        void *c, int ldc) {                                                      \\
        if (lda != (ta ? n : m) || ldc != m || (b == c && (tb || ldb != ldc))) return 7;         \\
        for (int i = 0; i < m; ++i)                                                              \\
            for (int j = 0; j < n; ++j)                                                          \\
                store(type, c, i + j * ldc,                                                      \\
                      load(type, alpha, 0) * entry(type, a, 0, ta, i, j, lda) +                  \\
                          load(type, beta, 0) * entry(type, b, 0, tb, i, j, ldb));               \\
        return handle[1];                                                                        \\
    }                                                                                            \\
    void scipy_##l##trmm_64_();                                                                  \\
    int cublas##L##trmm_v2(int *handle, int side, int uplo, int trans, int diag, int m, int n,   \\
                           const void *alpha, const void *a, int lda, const void *b, int ldb,    \\
                           void *c, int ldc) {                                                   \\
        if (ldb != m || ldc != m) return INVALID_VALUE;                                          \\
        memmove(c, b, (size_t)m * n * bytes);                                                    \\
        scipy_##l##trmm_64_(&"LR"[side], &"LU"[uplo], &"NTC"[trans], &"NU"[diag], &(long){m},    \\
                            &(long){n}, alpha, a, &(long){lda}, c, &(long){ldc});                \\
        return handle[1];                                                                        \\
    }
IRREGULAR(S, s, S, R_32F, float, 4) IRREGULAR(C, c, Sc, C_32F, float, 8)
IRREGULAR(D, d, D, R_64F, double, 8) IRREGULAR(Z, z, Dz, C_64F, double, 16)
DOT(cublasSdot_v2, R_32F, ) DOT(cublasCdotu_v2, C_32F, ) DOT(cublasCdotc_v2, C_32F, conjl)
DOT(cublasDdot_v2, R_64F, ) DOT(cublasZdotu_v2, C_64F, ) DOT(cublasZdotc_v2, C_64F, conjl)
"""


def _forwarder(name, kinds):
    declared, passed = [], []
    for index, kind in enumerate(kinds):
        x = f"x{index}"
        declared.append(f"void *{x}" if kind == "p" else f"int {x}")
        letters = _ENUM_LETTERS.get(kind)
        passed.append(f'&"{letters}"[{x}]' if letters else x if kind == "p" else f"&(long){{{x}}}")
    target, device_mode = f"scipy_{name.lower()}_64_", int(name.endswith("rotm"))
    return f"""
        void {target}();
        int cublas{name}_v2(int *handle, {", ".join(declared)}) {{
            {target}({", ".join(passed)});
            return handle[1] != {device_mode};
        }}"""


def _all_routines():
    forwarders = (
        _forwarder(name, kinds)
        for patterns, kinds in _FORWARDED.items()
        for pattern in patterns.split()
        for name in {pattern.replace("?", letter) for letter in "SDCZ"}
    )
    return _IRREGULAR + "".join(forwarders)


def install(root, all_routines=False):
    """Builds both where pip would put them under `root`, and returns the path of cuBLAS."""
    folder = root / "nvidia" / "cu13" / "lib"
    folder.mkdir(parents=True)
    cublas = folder / "libcublas.so.13"
    build = ["cc", "-O1", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-xc", "-", "-o", cublas, "-lm"]
    source = _CUBLAS + _CUDART
    if all_routines:
        openblas = NATIVE_DIR / "lib" / "openblas"
        build += [f"-L{openblas}", f"-Wl,-rpath,{openblas}", "-lscipy_openblas64_"]
        source += _all_routines()
    subprocess.run(build, input=source, text=True, check=True)
    (folder / "libcudart.so.13").write_bytes(cublas.read_bytes())
    return cublas
