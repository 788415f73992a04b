#include "runtime/classes.h"

#include <string.h>

static const struct {
    const char *name;
    mxClassID id;
    element_type type;
} classes[CLASS_COUNT] = {
    {"double", mxDOUBLE_CLASS, {.is_single = 0}},
    {"single", mxSINGLE_CLASS, {.is_single = 1}},
    {"logical", mxLOGICAL_CLASS, {.integer = BLASGPU_TYPE_BOOL}},
    {"int8", mxINT8_CLASS, {.integer = BLASGPU_TYPE_I8}},
    {"uint8", mxUINT8_CLASS, {.integer = BLASGPU_TYPE_U8}},
    {"int16", mxINT16_CLASS, {.integer = BLASGPU_TYPE_I16}},
    {"uint16", mxUINT16_CLASS, {.integer = BLASGPU_TYPE_U16}},
    {"int32", mxINT32_CLASS, {.integer = BLASGPU_TYPE_I32}},
    {"uint32", mxUINT32_CLASS, {.integer = BLASGPU_TYPE_U32}},
    {"int64", mxINT64_CLASS, {.integer = BLASGPU_TYPE_I64}},
    {"uint64", mxUINT64_CLASS, {.integer = BLASGPU_TYPE_U64}},
};

element_type class_of(const mxArray *array) {
    /* Octave finds the class by comparing names, which takes far longer than these two. */
    if (mxIsDouble(array) || mxIsSingle(array)) return float_type(mxIsSingle(array), 0);
    const mxClassID id = mxGetClassID(array);
    for (size_t i = 0; i < CLASS_COUNT; ++i)
        if (classes[i].id == id) return classes[i].type;
    return REAL_DOUBLE; /* the readers of arguments admit no other class */
}

int find_class(const char *name, element_type *type) {
    for (size_t i = 0; i < CLASS_COUNT; ++i) {
        if (strcmp(classes[i].name, name) != 0) continue;
        *type = classes[i].type;
        return 1;
    }
    return 0;
}

size_t class_index_of(element_type type) {
    type.is_complex = 0;
    size_t i = 0;
    while (!is_same_type(classes[i].type, type)) ++i;
    return i;
}

mxClassID class_id_of(element_type type) { return classes[class_index_of(type)].id; }

const char *class_name_of(element_type type) { return classes[class_index_of(type)].name; }
