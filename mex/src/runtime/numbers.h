/* The types of elements, single numbers, and copies among the types on the host. */
#ifndef BLASGPU_MEX_NUMBERS_H
#define BLASGPU_MEX_NUMBERS_H

#include "blasgpu.h"

/* Octave loads a gateway's symbols globally, where plain names could clash with other code. */
#define PRIVATE __attribute__((visibility("hidden")))

/* Of a result, or of arithmetic. */
typedef struct element_type {
    int is_single;
    int is_complex;
    blasgpu_type integer; /* 0 for a float. As in the core, logical counts as an integer */
} element_type;

static inline element_type float_type(int is_single, int is_complex) {
    return (element_type){.is_single = is_single, .is_complex = is_complex};
}

#define REAL_DOUBLE float_type(0, 0)
#define COMPLEX_DOUBLE float_type(0, 1)
#define LOGICAL_TYPE ((element_type){.integer = BLASGPU_TYPE_BOOL})
#define INDEX_TYPE ((element_type){.integer = BLASGPU_TYPE_I64})

static inline int is_logical_type(element_type type) { return type.integer == BLASGPU_TYPE_BOOL; }

/* As MATLAB's isinteger, so not for logical. */
static inline int is_integer_type(element_type type) {
    return type.integer && !is_logical_type(type);
}

/* For a float type, evaluates one of the four, which come in BLAS's order. */
#define BY_TYPE(type, s, d, c, z)                                                                  \
    ((type).is_complex ? ((type).is_single ? (c) : (z)) : ((type).is_single ? (s) : (d)))

static inline int is_same_type(element_type one, element_type other) {
    return one.is_single == other.is_single && one.is_complex == other.is_complex &&
           one.integer == other.integer;
}

static inline blasgpu_type core_type(element_type type) {
    if (type.integer) return type.integer;
    return BY_TYPE(type, BLASGPU_TYPE_F32, BLASGPU_TYPE_F64, BLASGPU_TYPE_COMPLEX_F32,
                   BLASGPU_TYPE_COMPLEX_F64);
}

static inline size_t element_size(element_type type) {
    switch (type.integer) {
    case BLASGPU_TYPE_BOOL:
    case BLASGPU_TYPE_I8:
    case BLASGPU_TYPE_U8: return 1;
    case BLASGPU_TYPE_I16:
    case BLASGPU_TYPE_U16: return 2;
    case BLASGPU_TYPE_I32:
    case BLASGPU_TYPE_U32: return 4;
    default: return (type.is_single ? 4 : 8) * (type.is_complex ? 2 : 1);
    }
}

/* Whether it has values that a double cannot hold. */
static inline int is_wide_integer(element_type type) {
    return type.integer && element_size(type) == 8;
}

/* Up to here, a double holds every whole number. */
#define LARGEST_WHOLE 0x1p53

static inline int is_whole(double value) {
    return value >= -LARGEST_WHOLE && value <= LARGEST_WHOLE && value == (double)(int64_t)value;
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

static inline core_scalar in_precision(scalar number, element_type type) {
    if (!type.is_single) return (core_scalar){.as_double = {number.real, number.imaginary}};
    return (core_scalar){.as_float = {(float)number.real, (float)number.imaginary}};
}

/* Copies `count` real numbers, in the precisions of the two types. The steps count such numbers. */
PRIVATE void copy_parts(void *to, element_type to_type, size_t to_step, const void *from,
                        element_type from_type, size_t from_step, size_t count);

/* Copies `count` floats. Real ones may become complex, but not the reverse. */
PRIVATE void convert(void *to, element_type to_type, const void *from, element_type from_type,
                     size_t count);

#endif
