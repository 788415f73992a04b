/* Finding and running commands. Octave's oct-file does so itself, to spare a search by name. */
#ifndef BLASGPU_MEX_GATEWAY_H
#define BLASGPU_MEX_GATEWAY_H

#include "runtime/host_api.h"

struct command;

#pragma GCC visibility push(hidden)

/* Gives NULL if there is none. */
const struct command *find_command(const char *name);

/* Of all the commands, counted from 0. Gives NULL after the last. */
const char *command_name(size_t number);

/* As mexFunction, but with no name among the inputs. call.h explains `may_overwrite`. */
void serve(const struct command *chosen, int output_count, mxArray **outputs, int input_count,
           const mxArray *const *inputs, int may_overwrite);

#pragma GCC visibility pop

#endif
