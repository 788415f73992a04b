/* The two settings that decide whether a call goes to the core at all. They are read once. */
#ifndef COMPAT_ENVIRONMENT_H
#define COMPAT_ENVIRONMENT_H

#include <stdbool.h>

/* Comes before the others. A bad value of any setting ends the program, in a call of `routine`. */
void read_environment(const char *routine);

bool backend_is_named(void);
/* Whether it is named, and has levels 1 and 2, which opencl lacks. */
bool backend_takes_every_level(void);
bool calls_are_logged(void);

#endif
