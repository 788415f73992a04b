#include "runtime/handles.h"

#include "runtime/storage.h"

#include <stdlib.h>
#include <time.h>

typedef struct slot {
    void *thing; /* NULL while the slot is free */
    destructor destroy;
    uint64_t number;
    size_t next_free;
} slot;

static slot *slots;
static size_t slot_count;
static size_t first_free; /* slot_count if there is none */
static uint64_t handle_count;

static uint64_t scrambled(uint64_t bits) {
    bits *= UINT64_C(0x9e3779b97f4a7c15);
    return bits ^ bits >> 32;
}

/* Tells processes apart, from what standard C can see of this one. It need not be secret. */
static uint64_t process_seed(void) {
    uint64_t seed = scrambled((uint64_t)time(NULL));
    seed = scrambled(seed + (uint64_t)clock());
    seed = scrambled(seed + (uintptr_t)&seed);
    return scrambled(seed + (uintptr_t)slots);
}

/* Each step can be undone, so no two numbers share a token. Neighbours get unlike ones. */
static uint64_t token_of(uint64_t number) {
    static uint64_t seed;
    if (seed == 0) seed = process_seed() | 1;
    return scrambled(number + seed) * seed;
}

static int add_slots(void) {
    const size_t count = 2 * slot_count + 64;
    slot *grown = realloc(slots, count * sizeof *grown);
    if (grown == NULL) return 0;
    for (slots = grown; slot_count < count; ++slot_count)
        slots[slot_count] = (slot){.next_free = slot_count + 1};
    return 1;
}

handle create_handle(const mex_call *call, void *thing, destructor destroy) {
    if (first_free == slot_count && !add_slots()) {
        destroy(thing);
        fail_out_of_memory(call);
    }
    const size_t index = first_free;
    first_free = slots[index].next_free;
    slots[index] = (slot){.thing = thing, .destroy = destroy, .number = handle_count++};
    return (handle){index, token_of(slots[index].number)};
}

mxArray *pack_handle(handle given) {
    mxArray *packed = mxCreateNumericMatrix(1, 2, mxUINT64_CLASS, mxREAL);
    uint64_t *values = data_of(packed);
    values[0] = given.slot;
    values[1] = given.token;
    return packed;
}

handle unpack_handle(const mxArray *packed) {
    if (packed == NULL || !mxIsUint64(packed) || mxIsComplex(packed) ||
        mxGetNumberOfElements(packed) != 2)
        return (handle){.slot = UINT64_MAX};
    const uint64_t *values = data_of(packed);
    return (handle){values[0], values[1]};
}

static slot *find_slot(handle given) {
    if (given.slot >= slot_count) return NULL;
    slot *found = &slots[given.slot];
    return found->thing != NULL && token_of(found->number) == given.token ? found : NULL;
}

void *find_handle(handle given, destructor destroy) {
    const slot *found = find_slot(given);
    return found != NULL && found->destroy == destroy ? found->thing : NULL;
}

static void release_slot(slot *used) {
    used->destroy(used->thing);
    *used = (slot){.next_free = first_free};
    first_free = (size_t)(used - slots);
}

void release_handle(handle given) {
    slot *found = find_slot(given);
    if (found != NULL) release_slot(found);
}

uint64_t next_handle_number(void) { return handle_count; }

void release_handles_from(uint64_t number) {
    for (size_t i = 0; i < slot_count; ++i)
        if (slots[i].thing != NULL && slots[i].number >= number) release_slot(&slots[i]);
}
