/* The four floating-point types, single numbers, and copies among the types on the host. */
#ifndef BLASGPU_MEX_NUMBERS_H
#define BLASGPU_MEX_NUMBERS_H

#include "blasgpu.h"

/* Octave loads a gateway's symbols globally, where plain names could clash with other code. */
#define PRIVATE __attribute__((visibility("hidden")))

/* Of a result, or of arithmetic. */
typedef struct float_type {
    int is_single;
    int is_complex;
} float_type;

#define REAL_DOUBLE ((float_type){0, 0})
#define COMPLEX_DOUBLE ((float_type){0, 1})

/* Evaluates one of the four, which come in BLAS's order. */
#define BY_TYPE(type, s, d, c, z)                                                                  \
    ((type).is_complex ? ((type).is_single ? (c) : (z)) : ((type).is_single ? (s) : (d)))

static inline int is_same_type(float_type one, float_type other) {
    return one.is_single == other.is_single && one.is_complex == other.is_complex;
}

static inline blasgpu_type core_type(float_type type) {
    return BY_TYPE(type, BLASGPU_TYPE_F32, BLASGPU_TYPE_F64, BLASGPU_TYPE_COMPLEX_F32,
                   BLASGPU_TYPE_COMPLEX_F64);
}

static inline size_t element_size(float_type type) {
    return (type.is_single ? sizeof(float) : sizeof(double)) * (type.is_complex ? 2 : 1);
}

static inline size_t least(size_t one, size_t other) { return one < other ? one : other; }

typedef struct scalar {
    double real;
    double imaginary;
} scalar;

static inline int is_zero(scalar number) { return number.real == 0 && number.imaginary == 0; }

/* A real routine reads only the first part. */
typedef union core_scalar {
    float as_float[2];
    double as_double[2];
} core_scalar;

static inline core_scalar in_precision(scalar number, float_type type) {
    if (!type.is_single) return (core_scalar){.as_double = {number.real, number.imaginary}};
    return (core_scalar){.as_float = {(float)number.real, (float)number.imaginary}};
}

/* Copies `count` real numbers, in the precisions of the two types. The steps count such numbers. */
PRIVATE void copy_parts(void *to, float_type to_type, size_t to_step, const void *from,
                        float_type from_type, size_t from_step, size_t count);

/* Copies `count` elements. Real ones may become complex, but not the reverse. */
PRIVATE void convert(void *to, float_type to_type, const void *from, float_type from_type,
                     size_t count);

#endif
