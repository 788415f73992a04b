/* Arrays that are made on the device: filled ones, identities, ranges and random numbers. */
#include "array/casts.h"
#include "array/options.h"
#include "runtime/classes.h"
#include "runtime/flags.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct request {
    dimensions size;
    element_type type;
} request;

/* The sizes begin at `first`. A class name, 'gpuArray', or 'like' and an array may follow. */
static request read_request(const mex_call *call, int first) {
    element_type type = REAL_DOUBLE;
    int last = first - 1;
    while (last < call->input_count && !is_text(argument_at(call, last + 1, "size"))) ++last;
    for (int i = last + 1; i <= call->input_count; ++i) {
        const argument word = with_string_as_char(argument_at(call, i, "the class"));
        if (is_word(word, "like") && i < call->input_count)
            type = own_type(array_at(call, ++i, "prototype"));
        else if (!is_word(word, "gpuArray") && !find_class(read_text(word), &type))
            fail_argument(word, ID_TYPE,
                          "must be a class of numbers, or 'like' and an array, but it is '%.40s'",
                          read_text(word));
    }
    return (request){read_size(call, first, last), type};
}

static request read_float_request(const mex_call *call) {
    const request asked = read_request(call, 1);
    if (asked.type.integer)
        fail(call, ID_TYPE, "the class must be single or double, but it is %s",
             class_name_of(asked.type));
    return asked;
}

static device_array filled(const mex_call *call, request asked, double value) {
    const device_array array = create_sized(call, asked.size, asked.type);
    fill(call, array, (scalar){value, 0});
    array.block->known.has_no_negatives = !asked.type.is_complex;
    return array;
}

static void command_zeros(const mex_call *call) {
    return_array(call, filled(call, read_request(call, 1), 0));
}

static void command_ones(const mex_call *call) {
    return_array(call, filled(call, read_request(call, 1), 1));
}

static void command_nan(const mex_call *call) {
    return_array(call, filled(call, read_float_request(call), NAN));
}

static void command_inf(const mex_call *call) {
    return_array(call, filled(call, read_float_request(call), INFINITY));
}

static void return_truths(const mex_call *call, int truth) {
    return_array(call, filled(call, (request){read_request(call, 1).size, LOGICAL_TYPE}, truth));
}

static void command_true(const mex_call *call) { return_truths(call, 1); }

static void command_false(const mex_call *call) { return_truths(call, 0); }

static void command_eye(const mex_call *call) {
    const device_array matrix = filled(call, read_request(call, 1), 0);
    if (matrix.rank > 2)
        fail(call, ID_SHAPE, "an identity has two dimensions, not %zu", matrix.rank);
    fill(call, diagonal_of(matrix), (scalar){1, 0});
    return_array(call, matrix);
}

/* The host decides where the range ends, and its class. */
static void command_colon(const mex_call *call) {
    mxArray *ends[3];
    for (int i = 0; i < call->input_count; ++i) {
        const argument arg = array_at(call, i + 1, "each limit");
        ends[i] = arg.device != NULL ? on_host(call, *arg.device) : (mxArray *)arg.value;
    }
    argument row = argument_at(call, 1, "the range");
    row.value = ask_host("colon", call->input_count, ends);
    row.device = NULL;
    return_array(call, in_own_type(row));
}

/* ---- Random numbers ---- */

/* The seed is the next number from the host's function, so that seeding that one repeats ours too.
 */
static device_array drawn(const mex_call *call, blasgpu_distribution distribution, request asked) {
    if (call->is_captured)
        fail(call, ID_CAPTURE, "a captured function would give the same numbers at each replay");
    const device_array array = create_sized(call, asked.size, asked.type);
    const double number =
        mxGetScalar(ask_host(distribution == BLASGPU_NORMAL ? "randn" : "rand", 0, NULL));
    uint64_t seed;
    memcpy(&seed, &number, sizeof seed);

    device_array parts = as_column(call, array);
    parts.extents[0] *= array.type.is_complex ? 2 : 1;
    parts.type.is_complex = 0;
    view out;
    view_array(&out, parts);
    check_status(call, blasgpu_random(call->context, distribution, seed, 0, &out.core));
    /* The variance of a complex number is that of both parts together. */
    if (array.type.is_complex && distribution == BLASGPU_NORMAL)
        update(call, parts, BLASGPU_MULTIPLY, sqrt(0.5));
    array.block->known.has_no_negatives = distribution == BLASGPU_UNIFORM && !array.type.is_complex;
    return array;
}

static void command_rand(const mex_call *call) {
    return_array(call, drawn(call, BLASGPU_UNIFORM, read_float_request(call)));
}

static void command_randn(const mex_call *call) {
    return_array(call, drawn(call, BLASGPU_NORMAL, read_float_request(call)));
}

static void command_randi(const mex_call *call) {
    const argument limits = argument_at(call, 1, "imax");
    const integer_list given = read_integers(limits);
    if (given.count != 1 && given.count != 2)
        fail_argument(limits, ID_SHAPE, "must be imax or [imin, imax], but it is %s",
                      size_of(limits));
    const double lowest = given.count == 2 ? (double)given.values[0] : 1,
                 highest = (double)given.values[given.count - 1];
    if (highest < lowest || highest - lowest >= LARGEST_WHOLE / 2)
        fail_argument(limits, ID_VALUE, "must allow from 1 to 2^52 numbers");
    const request asked = read_request(call, 2);
    const device_array numbers = drawn(call, BLASGPU_UNIFORM, (request){asked.size, REAL_DOUBLE});
    update(call, numbers, BLASGPU_MULTIPLY, highest - lowest + 1);
    map_arrays(call, BLASGPU_FLOOR, numbers, NULL, numbers);
    update(call, numbers, BLASGPU_ADD, lowest);
    numbers.block->known =
        (facts){.has_no_negatives = lowest >= 0, .index_bound = lowest >= 1 ? (size_t)highest : 0};
    return_array(call, converted(call, numbers, asked.type));
}

static const char sizes[] = "m, n, [class]";

PRIVATE const command constructor_commands[] = {
    {"blasgpu.array.zeros", command_zeros, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.ones", command_ones, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.NaN", command_nan, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.Inf", command_inf, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.true", command_true, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.false", command_false, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.eye", command_eye, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.rand", command_rand, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.randn", command_randn, 0, INT_MAX, 1, sizes},
    {"blasgpu.array.randi", command_randi, 1, INT_MAX, 1, "imax, m, n, [class]"},
    {"blasgpu.array.colon", command_colon, 2, 3, 1, "first, [step], last"},
    {.name = NULL},
};
