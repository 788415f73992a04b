#include "blas/routine.h"

#include "blas/routine_device.h"

#include <string.h>

static void lend_input(operand *array) {
    const size_t count = count_of(array->shape);
    const element_type type = array->parameter->type;
    const elements given = borrow_floats(array->arg.value);
    if (count == 0 || given.type == core_type(type)) {
        array->data = (void *)given.data;
        array->temporary = given.temporary;
        return;
    }
    array->data = array->temporary = mxMalloc(count * element_size(type));
    convert(array->data, type, given.data, type_of(given), count);
    release_elements(given);
}

static void lend_output(const routine_call *routine, operand *array) {
    const element_type type = array->parameter->type;
    const element_type result_type = result_type_of(routine, array->parameter);
    const mwSize extents[] = {(mwSize)array->shape.rows, (mwSize)array->shape.columns};
    array->result = create_result(routine->call, 2, extents, result_type);
    array->data = array->result.data;

    const size_t count = count_of(array->shape);
    if (count == 0) return;
    if (result_type.is_single != type.is_single)
        array->data = array->temporary = mxMalloc(count * element_size(type));
    if (is_overwritten(routine, array->parameter)) return;
    if (!array->is_given) {
        memset(array->data, 0, count * element_size(type));
        return;
    }
    const elements given = borrow_floats(array->arg.value);
    convert(array->data, type, given.data, type_of(given), count);
    release_elements(given);
}

static void lend_host_arrays(routine_call *routine) {
    for (int i = 0; i < routine->count; ++i) {
        operand *next = &routine->operands[i];
        if (next->parameter->output == 0 && next->is_given) lend_input(next);
        if (next->parameter->output != 0 && next->parameter->role != ROLE_INDEX)
            lend_output(routine, next);
    }
}

void lend_arrays(routine_call *routine) {
    if (routine->call->arrays != NULL)
        lend_device_arrays(routine);
    else
        lend_host_arrays(routine);
    for (int i = 1; i < routine->count; ++i) {
        operand *next = &routine->operands[i];
        if (next->parameter->use == USE_READ_OR_PREVIOUS && !next->is_given)
            next->data = next[-1].data;
    }
}

/* The part that the routine leaves alone must not come back rounded to single precision. */
static void restore_other_triangle(const routine_call *routine, const operand *matrix) {
    const elements given = borrow_floats(matrix->arg.value);
    const result made = matrix->result;
    const size_t order = matrix->shape.rows;
    for (size_t column = 0; column < order; ++column) {
        const size_t first = column * order + (routine->is_lower ? 0 : column + 1);
        const size_t count = routine->is_lower ? column : order - column - 1;
        convert(made.data + first * element_size(made.type), made.type,
                given.data + first * given.element_size, type_of(given), count);
    }
    release_elements(given);
}

static mxArray *finish_output(const routine_call *routine, const operand *output) {
    const parameter *wanted = output->parameter;
    /* As in Fortran, the index is 0 if there are no elements. */
    if (wanted->role == ROLE_INDEX)
        return mxCreateDoubleScalar(routine->sizes[0] == 0 ? 0 : (double)(output->integer + 1));
    if (output->temporary != NULL) {
        convert(output->result.data, output->result.type, output->temporary, wanted->type,
                count_of(output->shape));
        if (wanted->role == ROLE_TRIANGLE && output->is_given)
            restore_other_triangle(routine, output);
    }
    return finish_result(output->result);
}

void return_results(routine_call *routine, blasgpu_status status) {
    const mex_call *call = routine->call;
    check_status(call, status);
    const int wanted = call->output_count > 1 ? call->output_count : 1;
    device_array on_device[MAX_PARAMETERS];
    for (int i = 0; i < routine->count; ++i) {
        const operand *next = &routine->operands[i];
        const int place = next->parameter->output;
        const int is_wanted = place >= 1 && place <= wanted;
        if (is_wanted && call->arrays != NULL)
            on_device[place - 1] = finish_device_output(routine, next);
        else if (is_wanted)
            call->outputs[place - 1] = finish_output(routine, next);
        mxFree(next->temporary);
    }
    if (call->arrays != NULL) make_objects(call, wanted, on_device, call->outputs);
}
