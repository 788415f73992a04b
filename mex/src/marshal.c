#include "marshal.h"

#include <stdint.h>

static void require_real_numbers(argument arg, const char *wanted) {
    const mxArray *value = arg.value;
    if (mxIsClass(value, "gpuArray"))
        fail_argument(arg, ID_TYPE, "is a gpuArray; pass gather(%s) instead", arg.name);
    if (!mxIsNumeric(value) && !mxIsLogical(value))
        fail_argument(arg, ID_TYPE, "must be %s, but its class is %s", wanted,
                      mxGetClassName(value));
    /* A sparse array's class is double or logical, but it stores only its nonzeros. */
    if (mxIsSparse(value))
        fail_argument(arg, ID_TYPE, "is sparse; pass full(%s) instead", arg.name);
    if (mxIsComplex(value)) fail_argument(arg, ID_TYPE, "must be real, but it is complex");
}

static void require_one_element(argument arg, const char *wanted) {
    const size_t count = mxGetNumberOfElements(arg.value);
    if (count != 1)
        fail_argument(arg, ID_SHAPE, "must be %s, but it has %zu elements", wanted, count);
}

static double read_number(argument arg, const char *wanted) {
    require_real_numbers(arg, wanted);
    require_one_element(arg, wanted);
    return mxGetScalar(arg.value);
}

double read_real_scalar(argument arg) { return read_number(arg, "a numeric scalar"); }

char *read_text(argument arg) {
    if (!mxIsChar(arg.value))
        fail_argument(arg, ID_TYPE, "must be text, but its class is %s", mxGetClassName(arg.value));
    if (mxGetM(arg.value) > 1 || mxGetNumberOfDimensions(arg.value) > 2)
        fail_argument(arg, ID_SHAPE, "must be a single row of text");
    char *text = mxArrayToString(arg.value);
    if (text == NULL) fail_argument(arg, ID_VALUE, "cannot be read as text");
    return text;
}

/* In MATLAB "N" is a string object, whose characters the C API cannot reach. */
static argument with_string_as_char(argument arg) {
    if (mxIsClass(arg.value, "string")) {
        mxArray *string = (mxArray *)arg.value;
        mxArray *characters = NULL;
        if (mexCallMATLABWithTrap(1, &characters, 1, &string, "char") == NULL)
            arg.value = characters;
    }
    return arg;
}

blasgpu_transpose read_transpose(argument arg) {
    static const char wanted[] = "a number, 'N', 'T' or 'C'";
    arg = with_string_as_char(arg);

    if (!mxIsChar(arg.value)) {
        const double number = read_number(arg, wanted);
        if (mxIsNaN(number)) fail_argument(arg, ID_VALUE, "must be %s, but it is NaN", wanted);
        if (number == 0) return BLASGPU_NO_TRANS;
        return number == 2 ? BLASGPU_CONJ_TRANS : BLASGPU_TRANS;
    }

    if (mxGetNumberOfElements(arg.value) == 1) {
        const mxChar letter = mxGetChars(arg.value)[0];
        if (letter == 'N' || letter == 'n') return BLASGPU_NO_TRANS;
        if (letter == 'T' || letter == 't') return BLASGPU_TRANS;
        if (letter == 'C' || letter == 'c') return BLASGPU_CONJ_TRANS;
    }
    fail_argument(arg, ID_VALUE, "must be %s, but it is '%.40s'", wanted, read_text(arg));
}

matrix read_real_matrix(argument arg) {
    require_real_numbers(arg, "a numeric matrix");
    /* mxGetN would fold further dimensions into the columns. */
    const size_t rank = (size_t)mxGetNumberOfDimensions(arg.value);
    if (rank > 2) fail_argument(arg, ID_SHAPE, "must be a matrix, but it has %zu dimensions", rank);
    return (matrix){.rows = mxGetM(arg.value), .columns = mxGetN(arg.value), .array = arg.value};
}

static blasgpu_type storage_type(const mxArray *array) {
    switch (mxGetClassID(array)) {
    case mxSINGLE_CLASS: return BLASGPU_TYPE_F32;
    case mxINT8_CLASS: return BLASGPU_TYPE_I8;
    case mxLOGICAL_CLASS: /* one byte, holding 0 or 1 */
    case mxUINT8_CLASS: return BLASGPU_TYPE_U8;
    case mxINT16_CLASS: return BLASGPU_TYPE_I16;
    case mxUINT16_CLASS: return BLASGPU_TYPE_U16;
    case mxINT32_CLASS: return BLASGPU_TYPE_I32;
    case mxUINT32_CLASS: return BLASGPU_TYPE_U32;
    case mxINT64_CLASS: return BLASGPU_TYPE_I64;
    case mxUINT64_CLASS: return BLASGPU_TYPE_U64;
    default: return BLASGPU_TYPE_F64; /* read_real_matrix admits nothing else */
    }
}

elements borrow_elements(matrix source) {
    if (source.rows == 0 || source.columns == 0) return (elements){.type = BLASGPU_TYPE_F32};
    return (elements){.data = mxGetData(source.array), .type = storage_type(source.array)};
}

mxArray *create_result(const mex_call *call, size_t rows, size_t columns, blasgpu_type type) {
    const int is_single = type == BLASGPU_TYPE_F32;
    const size_t element_size = is_single ? sizeof(float) : sizeof(double);
    /* With k = 0, tiny inputs can ask for any size. Both hosts raise their own error when an
     * allocation fails, but Octave does not notice when the count of bytes overflows. */
    if (columns != 0 && rows > PTRDIFF_MAX / element_size / columns)
        fail(call, ID_OUT_OF_MEMORY, "the %zu x %zu result is too large", rows, columns);
    return mxCreateUninitNumericMatrix(rows, columns, is_single ? mxSINGLE_CLASS : mxDOUBLE_CLASS,
                                       mxREAL);
}
