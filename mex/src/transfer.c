#include "transfer.h"

#include "capture.h"
#include "context.h"
#include "elementwise.h"
#include "triangles.h"

static void copy_elements(const mex_call *call, void *to, const void *from, device_array array) {
    const size_t bytes = count_of(shape_of(array)) * element_size(array.type);
    if (bytes > 0) check_status(call, blasgpu_copy(shared_context(call), to, from, bytes));
}

void overwrite(const mex_call *call, device_array dense, const void *from) {
    copy_elements(call, dense.data, from, dense);
}

static device_array upload(argument arg) {
    const mex_call *call = arg.call;
    if (is_capturing())
        fail_argument(arg, ID_CAPTURE,
                      "is in host memory, which a captured function cannot read; make it a "
                      "blasgpu.array first");
    const elements given = borrow_floats(arg.value);
    const device_array array = create_array(call, rank_of(arg), extents_of(arg), type_of(given));
    overwrite(call, array, given.data);
    if (array.rank == 2 && array.extents[0] == array.extents[1])
        array.block->structure = structure_of(given.data, (size_t)array.extents[0], array.type);
    release_elements(given);
    return array;
}

device_array on_device(argument arg) {
    if (arg.device != NULL) return *arg.device;
    const size_t count = mxGetNumberOfElements(arg.value);
    if (count > 1) return upload(arg);
    /* A kernel's argument can carry one number, and then nothing waits. */
    const device_array array =
        create_array(arg.call, rank_of(arg), extents_of(arg), argument_type(arg));
    if (count == 1) assign(arg.call, array, constant(read_scalar(arg)));
    return array;
}

void download(const mex_call *call, void *to, device_array array) {
    if (is_capturing())
        fail(call, ID_CAPTURE,
             "needs the values of a blasgpu.array on the host, which a captured function cannot "
             "wait for");
    copy_elements(call, to, dense_as(call, array, array.type).data, array);
}

mxArray *on_host(const mex_call *call, device_array array) {
    const result values = create_result(call, array.rank, array.extents, array.type);
    download(call, values.data, array);
    return finish_result(values);
}
