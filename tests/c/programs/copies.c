/* blasgpu_copy at odd sizes and alignments, on both sides of the size from which it is staged. */
#include "check.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = (40 << 20) + 13, ROOM = MOST + 256, GUARD = 0x5a };

static unsigned char *on_device, *guards;

static void check_there_and_back(unsigned char *source, unsigned char *target) {
    static const size_t sizes[] = {1, (1 << 20) - 1, 1 << 20, (1 << 20) + 1, 5000011, MOST};
    for (size_t i = 0; i < ROOM; i++) source[i] = (unsigned char)(i * 2654435761u >> 13);
    for (int i = 0; i < COUNT(sizes); i++) {
        const size_t bytes = sizes[i], from = 1 + 7 * i, via = 64 - 5 * i, to = 3 * i;
        describe("%zu bytes", bytes);
        CHECK_OK(blasgpu_copy(NULL, on_device, guards, ROOM));
        CHECK_OK(blasgpu_copy(NULL, on_device + via, source + from, bytes));

        /* With one guard byte from each side on the device. */
        memset(target, 0, ROOM);
        CHECK_OK(blasgpu_copy(NULL, target + to + 1, on_device + via - 1, bytes + 2));
        CHECK(memcmp(target + to + 2, source + from, bytes) == 0);
        CHECK(target[to + 1] == GUARD && target[to + bytes + 2] == GUARD);
        CHECK(target[to] == 0 && target[to + bytes + 3] == 0);
    }
}

static void pageable_memory(void) {
    unsigned char *source = malloc(ROOM), *target = malloc(ROOM);
    if (CHECK(source && target)) {
        /* The first copy finds the target with no pages yet. */
        CHECK_OK(blasgpu_copy(NULL, on_device, guards, ROOM));
        CHECK_OK(blasgpu_copy(NULL, target, on_device, ROOM));
        CHECK(memcmp(target, guards, ROOM) == 0);
        check_there_and_back(source, target);
    }
    free(source);
    free(target);
}

static void pinned_memory(void) {
    void *source = NULL, *target = NULL;
    if (CHECK_OK(blasgpu_malloc_pinned(NULL, &source, ROOM)) &&
        CHECK_OK(blasgpu_malloc_pinned(NULL, &target, ROOM)))
        check_there_and_back(source, target);
    CHECK_OK(blasgpu_free(NULL, source));
    CHECK_OK(blasgpu_free(NULL, target));
}

int main(void) {
    void *memory = NULL;
    guards = malloc(ROOM);
    if (!CHECK(guards != NULL) || !CHECK_OK(blasgpu_malloc(NULL, &memory, ROOM))) return finish();
    memset(guards, GUARD, ROOM);
    on_device = memory;
    RUN(pageable_memory);
    RUN(pinned_memory);
    return finish();
}
