/* The host's classes of numbers, and the types of elements that stand for them. */
#ifndef BLASGPU_MEX_CLASSES_H
#define BLASGPU_MEX_CLASSES_H

#include "runtime/call.h"

enum { CLASS_COUNT = 11 };

/* Of a numeric or logical array. It is never complex. */
PRIVATE element_type class_of(const mxArray *array);
/* Gives 0 if there is no such class. */
PRIVATE int find_class(const char *name, element_type *type);

PRIVATE size_t class_index_of(element_type type); /* below CLASS_COUNT */
PRIVATE mxClassID class_id_of(element_type type);
PRIVATE const char *class_name_of(element_type type);

#endif
