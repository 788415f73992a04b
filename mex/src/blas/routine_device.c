#include "blas/routine_device.h"

#include "array/triangles.h"
#include "runtime/transfer.h"

static void lend_input(const mex_call *call, operand *input) {
    if (input->parameter->is_by_value)
        lend_number(input);
    else
        input->data = dense_as(call, on_device(input->arg), input->parameter->type).data;
}

static void lend_output(const routine_call *routine, operand *output) {
    const mex_call *call = routine->call;
    const parameter *wanted = output->parameter;
    /* The room of a double holds an index too. */
    const shape size = wanted->role == ROLE_INDEX ? (shape){1, 1} : output->shape;
    output->device = create_matrix(call, size, wanted->type);
    output->data = output->device.data;
    if (wanted->role == ROLE_INDEX || is_overwritten(routine, wanted)) return;
    if (output->is_given)
        assign(call, output->device, on_device(output->arg));
    else
        fill(call, output->device, (scalar){0, 0});
}

void lend_device_arrays(routine_call *routine) {
    for (int i = 0; i < routine->count; ++i) {
        operand *next = &routine->operands[i];
        if (next->parameter->output != 0)
            lend_output(routine, next);
        else if (next->is_given)
            lend_input(routine->call, next);
    }
}

/* The core's index is an integer, and counts from 0. */
static device_array index_from_one(const routine_call *routine, device_array index) {
    const mex_call *call = routine->call;
    if (routine->sizes[0] == 0) {
        fill(call, index, (scalar){0, 0});
        return index;
    }
    device_array from_zero = index;
    from_zero.type = INDEX_TYPE;
    return map_with(call, from_zero, BLASGPU_ADD, 1, index.type);
}

/* The part that the routine leaves alone must not come back rounded to single precision. */
static void restore_other_triangle(const routine_call *routine, const operand *matrix,
                                   device_array widened) {
    const mex_call *call = routine->call;
    const structure own = routine->is_lower ? STRUCTURE_LOWER : STRUCTURE_UPPER;
    const structure other = routine->is_lower ? STRUCTURE_UPPER : STRUCTURE_LOWER;
    const device_array given =
        copy_triangle(call, on_device(matrix->arg), other, routine->is_lower ? 1 : -1);
    map_arrays(call, BLASGPU_ADD, copy_triangle(call, widened, own, 0), &given, widened);
}

device_array finish_device_output(const routine_call *routine, const operand *output) {
    const mex_call *call = routine->call;
    const parameter *wanted = output->parameter;
    if (wanted->role == ROLE_INDEX) return index_from_one(routine, output->device);
    const device_array widened = dense_as(call, output->device, result_type_of(routine, wanted));
    if (widened.block != output->device.block && wanted->role == ROLE_TRIANGLE && output->is_given)
        restore_other_triangle(routine, output, widened);
    return widened;
}
