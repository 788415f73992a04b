#include "runtime/arguments.h"

#include "runtime/classes.h"

int is_single(argument arg) {
    if (arg.device != NULL) return arg.device->type.is_single;
    return arg.value != NULL && mxIsSingle(arg.value);
}

int is_complex(argument arg) {
    if (arg.device != NULL) return arg.device->type.is_complex;
    return arg.value != NULL && mxIsComplex(arg.value);
}

element_type argument_type(argument arg) { return float_type(is_single(arg), is_complex(arg)); }

element_type own_type(argument arg) {
    if (arg.device != NULL) return arg.device->type;
    /* The core has no type for complex integers. */
    return arg.value == NULL || mxIsComplex(arg.value) ? argument_type(arg) : class_of(arg.value);
}

int is_integer(argument arg) { return is_integer_type(own_type(arg)); }

int is_logical(argument arg) { return is_logical_type(own_type(arg)); }

size_t rank_of(argument arg) {
    return arg.device != NULL ? arg.device->rank : (size_t)mxGetNumberOfDimensions(arg.value);
}

const mwSize *extents_of(argument arg) {
    return arg.device != NULL ? arg.device->extents : mxGetDimensions(arg.value);
}

size_t extent_of(argument arg, size_t dimension) {
    return dimension < rank_of(arg) ? (size_t)extents_of(arg)[dimension] : 1;
}

const char *size_of(argument arg) { return size_text(rank_of(arg), extents_of(arg)); }

size_t element_count(argument arg) {
    return arg.device != NULL ? elements_in(*arg.device) : mxGetNumberOfElements(arg.value);
}

int is_scalar(argument arg) { return element_count(arg) == 1; }

int is_host_scalar(argument arg) { return arg.device == NULL && is_scalar(arg); }

dimensions argument_dimensions(argument arg) {
    return read_dimensions(arg.call, rank_of(arg), extents_of(arg));
}

void require_real(argument arg) {
    if (is_complex(arg)) fail_argument(arg, ID_TYPE, "must be real, but it is complex");
}

static void require_numbers(argument arg, const char *wanted) {
    if (arg.device != NULL) return;
    const mxArray *value = arg.value;
    if (!is_float(value) && mxIsClass(value, "gpuArray"))
        fail_argument(arg, ID_TYPE, "is a gpuArray; pass gather(%s) instead", arg.name);
    if (!mxIsNumeric(value) && !mxIsLogical(value))
        fail_argument(arg, ID_TYPE, "must be %s, but its class is %s", wanted,
                      mxGetClassName(value));
    /* A sparse array's class is double or logical, but it stores only its nonzeros. The host is
     * not asked, because its sparse result could not come back. */
    if (mxIsSparse(value))
        fail(arg.call, ID_TYPE, "%s (argument %d) is sparse; pass full(%s) instead", arg.name,
             arg.position, arg.name);
}

void require_number(argument arg, const char *wanted) {
    require_numbers(arg, wanted);
    const size_t count = element_count(arg);
    if (count != 1)
        fail_argument(arg, ID_SHAPE, "must be %s, but it has %zu elements", wanted, count);
}

static scalar download_scalar(argument arg) {
    core_scalar number = {.as_double = {0, 0}};
    download(arg.call, &number, dense_as(arg.call, *arg.device, argument_type(arg)));
    if (is_single(arg)) return (scalar){number.as_float[0], number.as_float[1]};
    return (scalar){number.as_double[0], number.as_double[1]};
}

scalar read_scalar(argument arg) {
    require_number(arg, "a numeric scalar");
    if (arg.device != NULL) return download_scalar(arg);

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

int64_t read_integer(argument arg) {
    const double value = read_scalar(arg).real;
    require_real(arg);
    if (!is_whole(value))
        fail_argument(arg, ID_VALUE, "must be a whole number, but it is %.15g", value);
    return (int64_t)value;
}

argument asked_about(argument arg, const char *function) {
    mxArray *input = (mxArray *)arg.value;
    arg.value = ask_host(function, 1, &input);
    return arg;
}

char *read_text(argument arg) {
    if (!mxIsChar(arg.value))
        fail_argument(arg, ID_TYPE, "must be text, but its class is %s", mxGetClassName(arg.value));
    if (mxGetM(arg.value) > 1 || mxGetNumberOfDimensions(arg.value) > 2)
        fail_argument(arg, ID_SHAPE, "must be a single row of text");
    /* Octave would never free what mxArrayToString gives. A character takes up to 4 bytes. */
    const size_t capacity = 4 * mxGetNumberOfElements(arg.value) + 1;
    char *text = mxMalloc(capacity);
    if (mxGetString(arg.value, text, (mwSize)capacity) != 0)
        fail_argument(arg, ID_VALUE, "cannot be read as text");
    return text;
}

shape read_matrix(argument arg) {
    require_numbers(arg, "a numeric matrix");
    const size_t rank = rank_of(arg);
    if (rank > 2)
        fail_argument(
            arg, ID_SHAPE,
            "must be a matrix, but it has %zu dimensions; pagemtimes_cu multiplies pages, "
            "and pagemldivide_cu solves with them",
            rank);
    return read_pages(arg);
}

shape read_pages(argument arg) {
    require_numbers(arg, "a numeric array");
    return (shape){extent_of(arg, 0), extent_of(arg, 1)};
}

size_t read_order(argument square) {
    const shape size = read_matrix(square);
    if (size.rows != size.columns)
        fail_argument(square, ID_SHAPE, "must be a square matrix, but it is %s", size_of(square));
    return size.rows;
}

size_t vector_length(argument arg, shape given) {
    if (given.rows != 1 && given.columns != 1 && given.rows + given.columns != 0)
        fail_argument(arg, ID_SHAPE, "must be a vector, but it is %zu x %zu", given.rows,
                      given.columns);
    return count_of(given);
}
