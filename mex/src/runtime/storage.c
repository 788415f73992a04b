#include "runtime/storage.h"

#include "runtime/classes.h"

#include <stdint.h>
#include <stdlib.h>

/* MATLAB before R2018a does not define it. */
#ifndef MX_HAS_INTERLEAVED_COMPLEX
#define MX_HAS_INTERLEAVED_COMPLEX 0
#endif

#if defined(HAVE_OCTAVE) && !defined(IS_NATIVE_OCTAVE)
#define IS_OCTAVE_MEX
#endif

int is_float(const mxArray *array) { return mxIsDouble(array) || mxIsSingle(array); }

/* In the interleaved interface, MathWorks documents mxGetData only for what is not numeric. Octave
 * has no such rule, and version 7's mxGetComplexSingles refuses complex singles. */
void *data_of(const mxArray *array) {
#if MX_HAS_INTERLEAVED_COMPLEX && !defined(HAVE_OCTAVE)
    switch (mxGetClassID(array)) {
    case mxDOUBLE_CLASS:
        return mxIsComplex(array) ? (void *)mxGetComplexDoubles(array) : mxGetDoubles(array);
    case mxSINGLE_CLASS:
        return mxIsComplex(array) ? (void *)mxGetComplexSingles(array) : mxGetSingles(array);
    case mxINT8_CLASS: return mxGetInt8s(array);
    case mxUINT8_CLASS: return mxGetUint8s(array);
    case mxINT16_CLASS: return mxGetInt16s(array);
    case mxUINT16_CLASS: return mxGetUint16s(array);
    case mxINT32_CLASS: return mxGetInt32s(array);
    case mxUINT32_CLASS: return mxGetUint32s(array);
    case mxINT64_CLASS: return mxGetInt64s(array);
    case mxUINT64_CLASS: return mxGetUint64s(array);
    default: return mxGetLogicals(array);
    }
#else
    return mxGetData(array);
#endif
}

static const mxArray *apply(const char *function, const mxArray *array) {
    mxArray *input = (mxArray *)array;
    return ask_host(function, 1, &input);
}

#if defined(IS_OCTAVE_MEX)
/* Octave expands a range, a diagonal or a permutation matrix when its elements are first asked for,
 * and likewise separates complex parts. It then leaks the extents and the class name, if those were
 * asked for earlier. So a small real array is expanded before that. Any other goes through full(),
 * which takes a microsecond or two, and does not copy an array that is full already. Octave 7 needs
 * that too for an interleaved diagonal matrix, for which it would allocate half the memory. */
static int is_expanded_early(const mxArray *array) {
    return !mxIsComplex(array) && mxGetNumberOfElements(array) <= 1 << 20;
}

void expand_inputs(const mex_call *call) {
    for (int i = 0; i < call->input_count; ++i) {
        const mxArray *input = call->inputs[i];
        if (is_float(input) && !mxIsSparse(input) && mxGetNumberOfElements(input) > 1 &&
            is_expanded_early(input))
            mxGetData(input);
    }
}

static const mxArray *readable(const mxArray *array) {
    return is_expanded_early(array) ? array : apply("full", array);
}
#else
void expand_inputs(const mex_call *call) { (void)call; }

/* The core has no type for complex integers. */
static const mxArray *readable(const mxArray *array) {
    return mxIsComplex(array) && !is_float(array) ? apply("double", array) : array;
}
#endif

elements borrow_elements(const mxArray *array) {
    const size_t count = mxGetNumberOfElements(array);
    if (count == 0) return (elements){.type = core_type(class_of(array))};
    /* It may become real, because a host drops imaginary parts that are all zero. */
    array = readable(array);
    if (!mxIsComplex(array))
        return (elements){data_of(array), core_type(class_of(array)), mxGetElementSize(array),
                          NULL};

    const element_type type = {.is_single = mxIsSingle(array), .is_complex = 1};
    const size_t size = element_size(type);
#if MX_HAS_INTERLEAVED_COMPLEX
    return (elements){data_of(array), core_type(type), size, NULL};
#else
    char *pairs = mxMalloc(count * size);
    copy_parts(pairs, type, 2, data_of(array), type, 1, count);
    copy_parts(pairs + size / 2, type, 2, mxGetImagData(array), type, 1, count);
    return (elements){pairs, core_type(type), size, pairs};
#endif
}

elements borrow_floats(const mxArray *array) {
    return borrow_elements(is_float(array) ? array : apply("double", array));
}

element_type type_of(elements floats) {
    const blasgpu_type type = floats.type;
    return (element_type){.is_single = type == BLASGPU_TYPE_F32 || type == BLASGPU_TYPE_COMPLEX_F32,
                          .is_complex =
                              type == BLASGPU_TYPE_COMPLEX_F32 || type == BLASGPU_TYPE_COMPLEX_F64};
}

void release_elements(elements borrowed) { mxFree(borrowed.temporary); }

/* With k = 0, tiny inputs can ask for any size, and Octave does not notice an overflow. */
size_t result_bytes(const mex_call *call, size_t rank, const mwSize *extents, element_type type) {
    int has_none = 0;
    for (size_t i = 0; i < rank; ++i) has_none |= extents[i] == 0;
    size_t product = has_none ? 1 : element_size(type);
    for (size_t i = 0; i < rank; ++i) {
        if ((size_t)extents[i] > PTRDIFF_MAX / product)
            fail(call, ID_OUT_OF_MEMORY, "the %s result is too large", size_text(rank, extents));
        if (extents[i] != 0) product *= (size_t)extents[i];
    }
    return has_none ? 0 : product;
}

/* When the host's own allocation fails, its error names neither the function nor the size. This
 * touches no page, so it costs next to nothing. */
static int can_allocate(size_t bytes) {
    if (bytes < (size_t)1 << 30) return 1;
    void *volatile trial = malloc(bytes);
    const int fits = trial != NULL;
    free(trial);
    return fits;
}

result create_result(const mex_call *call, size_t rank, const mwSize *extents, element_type type) {
    const size_t bytes = result_bytes(call, rank, extents, type);
    if (!can_allocate(bytes))
        fail(call, ID_OUT_OF_MEMORY, "the host cannot allocate the %s result, which takes %.3g GB",
             size_text(rank, extents), (double)bytes / 1e9);
    const mxClassID class_id = class_id_of(type);
#if defined(IS_OCTAVE_MEX) && MX_HAS_INTERLEAVED_COMPLEX
    /* Octave 7 allocates half the bytes for a complex array, so that gets memory of our own. */
    if (type.is_complex && bytes > 0) {
        char *pairs = mxMalloc(bytes);
        mxArray *holder = mxCreateNumericMatrix(0, 0, class_id, mxCOMPLEX);
        mxFree(mxGetData(holder));
        mxSetData(holder, pairs);
        mxSetDimensions(holder, extents, (mwSize)rank);
        return (result){pairs, type, holder};
    }
#endif
    /* MATLAB declares the extents without const. */
    mxArray *array = is_logical_type(type)
                         ? mxCreateLogicalArray((mwSize)rank, extents)
                         : mxCreateUninitNumericArray((mwSize)rank, (mwSize *)extents, class_id,
                                                      type.is_complex ? mxCOMPLEX : mxREAL);
    if (bytes == 0) return (result){NULL, type, array};
    const int parts_lie_apart = type.is_complex && !MX_HAS_INTERLEAVED_COMPLEX;
    return (result){parts_lie_apart ? mxMalloc(bytes) : data_of(array), type, array};
}

mxArray *finish_result(result filled) {
#if !MX_HAS_INTERLEAVED_COMPLEX
    if (filled.type.is_complex && !mxIsEmpty(filled.array)) {
        const size_t count = mxGetNumberOfElements(filled.array);
        const char *imaginary = filled.data + element_size(filled.type) / 2;
        copy_parts(data_of(filled.array), filled.type, 1, filled.data, filled.type, 2, count);
        copy_parts(mxGetImagData(filled.array), filled.type, 1, imaginary, filled.type, 2, count);
        mxFree(filled.data);
    }
#endif
    return filled.array;
}

mxArray *count_up_to(const mex_call *call, shape size) {
    const mwSize extents[] = {(mwSize)size.rows, (mwSize)size.columns};
    const result numbers = create_result(call, 2, extents, REAL_DOUBLE);
    for (size_t i = 0; i < count_of(size); ++i) ((double *)numbers.data)[i] = (double)(i + 1);
    return finish_result(numbers);
}
