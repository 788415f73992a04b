#include "runtime/views.h"

void add_axis(view *grown, int64_t extent, int64_t stride) {
    const int first = BLASGPU_MAX_RANK - ++grown->core.rank;
    grown->shape[first] = extent;
    grown->strides[first] = stride;
    grown->core.shape = &grown->shape[first];
    grown->core.strides = &grown->strides[first];
}

void add_dimension(view *grown, size_t extent) {
    add_axis(grown, (int64_t)extent, (int64_t)grown->next_stride);
    grown->next_stride *= extent;
}

void view_host_page(view *made, const void *data, blasgpu_type type, shape size) {
    made->core = (blasgpu_view){.data = (void *)data, .type = type};
    add_axis(made, (int64_t)size.columns, (int64_t)size.rows);
    add_axis(made, (int64_t)size.rows, 1);
    made->next_stride = count_of(size);
}

void view_device_page(view *made, const device_array *array) {
    made->core = (blasgpu_view){
        .data = array->data, .type = core_type(array->type), .conjugated = array->is_conjugated};
    add_axis(made, (int64_t)array->extents[1], array->column_step);
    add_axis(made, (int64_t)array->extents[0], array->row_step);
    made->next_stride = page_step_of(*array);
}

void view_window(view *made, window part) {
    made->core = (blasgpu_view){
        .data = part.data, .type = core_type(part.type), .conjugated = part.is_conjugated};
    for (size_t i = 0; i < part.rank; ++i) add_axis(made, (int64_t)part.extents[i], part.steps[i]);
}

void view_array(view *made, device_array array) { view_window(made, window_of(array)); }

void view_number(view *made, scalar number) { view_rounded_number(made, number, 0); }

/* A single stays a float: GCC 12 drops the rounding from a pair that becomes double again. */
void view_rounded_number(view *made, scalar number, int in_single) {
    const element_type type = float_type(in_single, number.imaginary != 0);
    made->number = in_precision(number, type);
    made->core = (blasgpu_view){.data = &made->number, .type = core_type(type)};
}

void map(const mex_call *call, blasgpu_operator op, const view *x, const view *y, device_array to) {
    map_to_window(call, op, x, y, window_of(to));
}

void map_to_window(const mex_call *call, blasgpu_operator op, const view *x, const view *y,
                   window to) {
    view out;
    view_window(&out, to);
    const blasgpu_view *inputs[] = {&x->core, y == NULL ? NULL : &y->core};
    check_status(call, blasgpu_map(call->context, op, y == NULL ? 1 : 2, inputs, &out.core));
}

void assign(const mex_call *call, device_array to, device_array from) {
    map_arrays(call, BLASGPU_COPY, from, NULL, to);
}

void copy_window(const mex_call *call, window to, window from) {
    view source;
    view_window(&source, from);
    map_to_window(call, BLASGPU_COPY, &source, NULL, to);
}

void select_into(const mex_call *call, const view *mask, const view *first, const view *second,
                 window to) {
    view out;
    view_window(&out, to);
    const blasgpu_view *inputs[] = {&mask->core, &first->core, &second->core};
    check_status(call, blasgpu_map(call->context, BLASGPU_SELECT, 3, inputs, &out.core));
}

void fill(const mex_call *call, device_array to, scalar number) {
    view source;
    view_number(&source, number);
    map(call, BLASGPU_COPY, &source, NULL, to);
}

void map_arrays(const mex_call *call, blasgpu_operator op, device_array x, const device_array *y,
                device_array to) {
    view first, second;
    view_array(&first, x);
    if (y != NULL) view_array(&second, *y);
    map(call, op, &first, y == NULL ? NULL : &second, to);
}

static void map_number(const mex_call *call, device_array x, blasgpu_operator op, double number,
                       device_array to) {
    view first, second;
    view_array(&first, x);
    view_number(&second, (scalar){number, 0});
    map(call, op, &first, &second, to);
}

device_array map_with(const mex_call *call, device_array x, blasgpu_operator op, double number,
                      element_type type) {
    const device_array out = create_like(call, x, type);
    map_number(call, x, op, number, out);
    return out;
}

void update(const mex_call *call, device_array x, blasgpu_operator op, double number) {
    map_number(call, x, op, number, x);
}

void reduce_into(const mex_call *call, blasgpu_reduction op, device_array x, const device_array *y,
                 device_array to) {
    view first, second, out;
    view_array(&first, x);
    if (y != NULL) view_array(&second, *y);
    view_array(&out, to);
    const blasgpu_view *inputs[] = {&first.core, &second.core};
    check_status(call, blasgpu_reduce(call->context, op, y == NULL ? 1 : 2, inputs, &out.core));
}

device_array reduce(const mex_call *call, blasgpu_reduction op, device_array x,
                    const device_array *y, shape size, element_type type) {
    const device_array totals = create_matrix(call, size, type);
    reduce_into(call, op, x, y, totals);
    return totals;
}

device_array copy_as(const mex_call *call, device_array array, element_type type) {
    const device_array copy = create_like(call, array, type);
    assign(call, copy, array);
    return copy;
}

device_array dense_as(const mex_call *call, device_array array, element_type type) {
    const int will_do = is_dense(array) && !array.is_conjugated && is_same_type(array.type, type);
    return will_do ? array : copy_as(call, array, type);
}

device_array with_size(const mex_call *call, device_array array, dimensions size) {
    if (!is_dense(array)) array = copy_as(call, array, array.type);
    set_dimensions(call, &array, size);
    return array;
}

device_array reshaped(const mex_call *call, device_array array, shape size) {
    return with_size(call, array, matrix_dimensions(size.rows, size.columns));
}

device_array as_column(const mex_call *call, device_array array) {
    return reshaped(call, array, (shape){elements_in(array), 1});
}

static void copy_elements(const mex_call *call, void *to, const void *from, device_array array) {
    if (call->is_captured)
        fail(call, ID_CAPTURE,
             "needs the values of a blasgpu.array on the host, which a captured function cannot "
             "wait for");
    const size_t bytes = count_of(shape_of(array)) * element_size(array.type);
    if (bytes > 0) check_status(call, blasgpu_copy(call->context, to, from, bytes));
}

void download(const mex_call *call, void *to, device_array array) {
    copy_elements(call, to, dense_as(call, array, array.type).data, array);
}

void *fetch(const mex_call *call, device_array array, element_type type) {
    void *values = mxMalloc((count_of(shape_of(array)) + 1) * element_size(type));
    download(call, values, dense_as(call, array, type));
    return values;
}

void overwrite(const mex_call *call, device_array dense, const void *from) {
    copy_elements(call, dense.data, from, dense);
}
