#include "blas/routine_arguments.h"

static void require_field(const operand *checked) {
    if (!checked->parameter->type.is_complex) require_real(checked->arg);
}

/* ---- Sizes ---- */

static int size_index(const routine_call *routine, extent wanted) {
    const int64_t flag = routine->operands[wanted.flag].integer;
    const int exchanges =
        flag == BLASGPU_TRANS || flag == BLASGPU_CONJ_TRANS || flag == BLASGPU_RIGHT;
    return exchanges ? wanted.other : wanted.usual;
}

/* The first array that has a size sets it, and the later ones must agree. */
static void match_size(routine_call *routine, const operand *array, extent wanted, size_t found,
                       const char *unit) {
    const int index = size_index(routine, wanted);
    const operand *source = routine->size_sources[index];
    if (source == NULL) {
        routine->size_sources[index] = array;
        routine->sizes[index] = (int64_t)found;
        return;
    }
    const size_t needed = (size_t)routine->sizes[index];
    const shape given = array->shape;
    if (found == needed) return;
    if (source == array)
        fail_argument(array->arg, ID_SHAPE, "must be square, but it is %zu x %zu", given.rows,
                      given.columns);
    const size_t count = array->parameter->role == ROLE_PACKED ? needed * (needed + 1) / 2 : needed;
    fail_argument(array->arg, ID_SHAPE, "must have %zu %s%s to fit %s, but it is %zu x %zu", count,
                  unit, count == 1 ? "" : "s", source->arg.name, given.rows, given.columns);
}

/* The one size that no input may show is the height of a band matrix, which is then square. */
static size_t known_size(routine_call *routine, extent wanted) {
    const int index = size_index(routine, wanted);
    for (int i = 0; i < routine->count && routine->size_sources[index] == NULL; ++i) {
        const operand *band = &routine->operands[i];
        if (band->parameter->role == ROLE_BAND)
            match_size(routine, band, wanted, band->shape.columns, "column");
    }
    return (size_t)routine->sizes[index];
}

/* ---- Arrays that were given ---- */

static size_t length_of(const operand *vector) { return vector_length(vector->arg, vector->shape); }

static size_t packed_order(const operand *packed) {
    const size_t length = length_of(packed);
    size_t order = 0, triangle = 0;
    while (triangle < length) triangle += ++order;
    if (triangle != length)
        fail_argument(packed->arg, ID_SHAPE,
                      "must have n(n+1)/2 elements for some n, such as %zu or %zu, but it has %zu",
                      triangle - order, triangle, length);
    return order;
}

static void check_band_height(const routine_call *routine, const operand *band) {
    const size_t diagonals = routine->band_widths + 1;
    if (band->shape.rows < diagonals && band->shape.columns > 0)
        fail_argument(band->arg, ID_SHAPE,
                      "must have a row for each of the band's %zu diagonals, but it is %zu x %zu",
                      diagonals, band->shape.rows, band->shape.columns);
}

static void check_shape(routine_call *routine, const operand *array) {
    const parameter *wanted = array->parameter;
    switch (wanted->role) {
    case ROLE_VALUES:
        if (length_of(array) != wanted->count)
            fail_argument(array->arg, ID_SHAPE, "must have %zu element%s, but it has %zu",
                          wanted->count, wanted->count == 1 ? "" : "s", count_of(array->shape));
        break;
    case ROLE_VECTOR: match_size(routine, array, wanted->rows, length_of(array), "element"); break;
    case ROLE_PACKED:
        match_size(routine, array, wanted->rows, packed_order(array), "element");
        break;
    case ROLE_BAND:
        check_band_height(routine, array);
        match_size(routine, array, wanted->columns, array->shape.columns, "column");
        break;
    default:
        match_size(routine, array, wanted->rows, array->shape.rows, "row");
        match_size(routine, array, wanted->columns, array->shape.columns, "column");
    }
}

/* ---- Outputs that were not ---- */

/* A row or a column, like the vector before it. */
static shape like_previous(const operand *vector, size_t length) {
    const shape previous = vector[-1].shape;
    if (count_of(previous) == length) return previous;
    return previous.rows == 1 && previous.columns != 1 ? (shape){1, length} : (shape){length, 1};
}

static shape shape_to_make(routine_call *routine, const operand *array) {
    const parameter *wanted = array->parameter;
    if (wanted->role == ROLE_VALUES) return (shape){wanted->count, 1};
    const size_t rows = known_size(routine, wanted->rows);
    if (wanted->role == ROLE_VECTOR) return like_previous(array, rows);
    return (shape){rows, known_size(routine, wanted->columns)};
}

static void stand_in(routine_call *routine, operand *array) {
    array->shape = shape_to_make(routine, array);
    if (array->parameter->use == USE_WRITTEN || routine->beta_is_zero) return;
    if (array->arg.value == NULL)
        fail_argument(array->arg, ID_ARGUMENT_COUNT, "is needed unless beta is 0");
    if (count_of(array->shape) != 0)
        fail_argument(array->arg, ID_SHAPE, "must be %zu x %zu; [] will do only when beta is 0",
                      array->shape.rows, array->shape.columns);
}

/* ---- Each kind of argument ---- */

static void read_array(routine_call *routine, operand *array) {
    const array_use use = array->parameter->use;
    if (array->arg.value == NULL && use == USE_READ_OR_PREVIOUS) return;
    if (array->arg.value != NULL) {
        array->shape = read_pages(array->arg);
        const size_t rank = rank_of(array->arg);
        if (rank > 2)
            fail_argument(array->arg, ID_SHAPE, "must have 2 dimensions, but it has %zu", rank);
        require_field(array);
        routine->has_single_array |= is_single(array->arg);
    }
    const int is_optional = use == USE_SCALED_BY_BETA || use == USE_WRITTEN;
    array->is_given = !is_optional || array->shape.rows + array->shape.columns != 0;
    if (array->is_given)
        check_shape(routine, array);
    else
        stand_in(routine, array);

    /* The core wants a legal leading dimension even for an empty matrix. */
    const size_t least = array->parameter->role == ROLE_BAND ? routine->band_widths + 1 : 1;
    array->integer = (int64_t)(array->shape.rows > least ? array->shape.rows : least);
}

scalar lend_number(operand *number) {
    const scalar value = read_scalar(number->arg);
    number->number = in_precision(value, number->parameter->type);
    number->data = &number->number;
    return value;
}

static void read_number(routine_call *routine, operand *number) {
    require_number(number->arg, "a numeric scalar");
    require_field(number);
    if (number->arg.device != NULL && !number->parameter->is_by_value) {
        number->is_given = routine->has_device_scalar = 1;
        return;
    }
    const scalar value = lend_number(number);
    if (number->parameter->role == ROLE_BETA) routine->beta_is_zero = is_zero(value);
}

static void read_band_width(routine_call *routine, operand *width) {
    const double value = read_scalar(width->arg).real;
    require_field(width);
    if (!is_whole(value) || value < 0)
        fail_argument(width->arg, ID_VALUE,
                      "must be a whole number of diagonals, 0 or more, but it is %.15g", value);
    width->integer = (int64_t)value;
    routine->band_widths += (size_t)value;
}

void read_arguments(routine_call *routine, const mex_call *call, const parameter *parameters) {
    *routine = (routine_call){.call = call};
    for (int i = 0; i < MAX_PARAMETERS && parameters[i].name != NULL; ++i) {
        operand *next = &routine->operands[routine->count++];
        next->parameter = &parameters[i];
        next->arg = argument_at(call, i + 1, parameters[i].name);
        switch (parameters[i].role) {
        case ROLE_FLAG:
            next->integer = read_flag(next->arg, parameters[i].flag_kind);
            routine->is_lower |= next->integer == BLASGPU_LOWER;
            break;
        case ROLE_BAND_WIDTH: read_band_width(routine, next); break;
        case ROLE_SCALAR:
        case ROLE_BETA: read_number(routine, next); break;
        case ROLE_INDEX: next->data = &next->integer; break;
        default: read_array(routine, next);
        }
    }
}

/* With beta = 0 that excludes a triangle, and a vector, which gemv skips if A is empty. */
int is_overwritten(const routine_call *routine, const parameter *output) {
    if (output->use == USE_WRITTEN) return output->role != ROLE_VALUES || output->count == 1;
    return output->role == ROLE_MATRIX && routine->beta_is_zero;
}

element_type result_type_of(const routine_call *routine, const parameter *output) {
    return (element_type){.is_single = output->type.is_single && routine->has_single_array,
                          .is_complex = output->type.is_complex};
}
