#include "runtime/blocks.h"

#include <stdlib.h>

static block *temporaries;

block *create_block(blasgpu_context *context) {
    block *made = malloc(sizeof *made);
    if (made == NULL) return NULL;
    *made = (block){.context = context, .references = 1, .next_temporary = temporaries};
    temporaries = made;
    return made;
}

void release_block(block *held) {
    if (--held->references > 0) return;
    /* A destructor has no one to tell of a failure, and a failed GPU fails the next call too. */
    blasgpu_free_async(held->context, held->memory);
    free(held);
}

void release_temporaries(void) { release_temporaries_after(NULL); }

const block *newest_temporary(void) { return temporaries; }

void release_temporaries_after(const block *kept) {
    while (temporaries != kept && temporaries != NULL) {
        block *first = temporaries;
        temporaries = first->next_temporary;
        release_block(first);
    }
}
