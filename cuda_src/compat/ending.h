/* BLAS returns no status, so a call that cannot give its result must not return. */
#ifndef COMPAT_ENDING_H
#define COMPAT_ENDING_H

/* Prints one line, however many threads come here, and exits with a failing status. */
_Noreturn void end_program(const char *routine, const char *reason);

#endif
