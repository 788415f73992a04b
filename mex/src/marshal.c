#include "marshal.h"

static void require_numbers(argument arg, const char *wanted) {
    const mxArray *value = arg.value;
    if (mxIsClass(value, "gpuArray"))
        fail_argument(arg, ID_TYPE, "is a gpuArray; pass gather(%s) instead", arg.name);
    if (!mxIsNumeric(value) && !mxIsLogical(value))
        fail_argument(arg, ID_TYPE, "must be %s, but its class is %s", wanted,
                      mxGetClassName(value));
    /* A sparse array's class is double or logical, but it stores only its nonzeros. */
    if (mxIsSparse(value))
        fail_argument(arg, ID_TYPE, "is sparse; pass full(%s) instead", arg.name);
}

void require_number(argument arg, const char *wanted) {
    require_numbers(arg, wanted);
    const size_t count = mxGetNumberOfElements(arg.value);
    if (count != 1)
        fail_argument(arg, ID_SHAPE, "must be %s, but it has %zu elements", wanted, count);
}

scalar read_scalar(argument arg) {
    require_number(arg, "a numeric scalar");

    scalar number = {.real = mxGetScalar(arg.value)};
    if (mxIsComplex(arg.value)) {
        const elements pair = borrow_elements(arg.value);
        if (pair.type == BLASGPU_TYPE_COMPLEX_F32) number.imaginary = ((const float *)pair.data)[1];
        if (pair.type == BLASGPU_TYPE_COMPLEX_F64)
            number.imaginary = ((const double *)pair.data)[1];
        release_elements(pair);
    }
    return number;
}

core_scalar in_precision(scalar number, float_type type) {
    if (!type.is_single) return (core_scalar){.as_double = {number.real, number.imaginary}};
    return (core_scalar){.as_float = {(float)number.real, (float)number.imaginary}};
}

char *read_text(argument arg) {
    if (!mxIsChar(arg.value))
        fail_argument(arg, ID_TYPE, "must be text, but its class is %s", mxGetClassName(arg.value));
    if (mxGetM(arg.value) > 1 || mxGetNumberOfDimensions(arg.value) > 2)
        fail_argument(arg, ID_SHAPE, "must be a single row of text");
    char *text = mxArrayToString(arg.value);
    if (text == NULL) fail_argument(arg, ID_VALUE, "cannot be read as text");
    return text;
}

size_t extent_of(const mxArray *array, size_t dimension) {
    const size_t rank = (size_t)mxGetNumberOfDimensions(array);
    return dimension < rank ? (size_t)mxGetDimensions(array)[dimension] : 1;
}

shape read_matrix(argument arg) {
    require_numbers(arg, "a numeric matrix");
    const size_t rank = (size_t)mxGetNumberOfDimensions(arg.value);
    if (rank > 2)
        fail_argument(arg, ID_SHAPE,
                      "must be a matrix, but it has %zu dimensions; pagemtimes_cu multiplies pages",
                      rank);
    return (shape){mxGetM(arg.value), mxGetN(arg.value)};
}

shape read_pages(argument arg) {
    require_numbers(arg, "a numeric array");
    /* mxGetN would fold further dimensions into the columns. */
    return (shape){extent_of(arg.value, 0), extent_of(arg.value, 1)};
}
