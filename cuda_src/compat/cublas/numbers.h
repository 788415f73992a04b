/* A number of any of BLAS's four types, on the host. Beside halves, it is a float. */
#ifndef NUMBERS_H
#define NUMBERS_H

#include <blasgpu.h>
#include <stdbool.h>

typedef union {
    float floats[2];
    double doubles[2];
} number;

static inline bool is_complex(blasgpu_type type) {
    return type == BLASGPU_TYPE_COMPLEX_F32 || type == BLASGPU_TYPE_COMPLEX_F64;
}
static inline bool is_double(blasgpu_type type) {
    return type == BLASGPU_TYPE_F64 || type == BLASGPU_TYPE_COMPLEX_F64;
}
static inline size_t part_bytes(blasgpu_type type) { return is_double(type) ? 8 : 4; }
static inline size_t bytes_of(blasgpu_type type) { return part_bytes(type) << is_complex(type); }

static inline number number_of(blasgpu_type type, double re, double im) {
    return is_double(type) ? (number){.doubles = {re, im}}
                           : (number){.floats = {(float)re, (float)im}};
}
/* Real or imaginary parts count alike. */
static inline double part_of(blasgpu_type type, const void *numbers, int64_t index) {
    return is_double(type) ? ((const double *)numbers)[index] : ((const float *)numbers)[index];
}
static inline bool is_zero(blasgpu_type type, const number *x) {
    return part_of(type, x, 0) == 0 && (!is_complex(type) || part_of(type, x, 1) == 0);
}

/* Calls a routine that has the same arguments in both complex types. */
#define IN_COMPLEX(type, routine) (is_double(type) ? blasgpu_z##routine : blasgpu_c##routine)

#endif
