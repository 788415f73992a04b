// Threads, processes and the cores that they may use.
#pragma once

#include <bitset>
#include <functional>
#include <thread>

namespace blasgpu::os {

using CoreSet = std::bitset<4096>;

// The calling thread's affinity mask, which the threads that it starts inherit.
CoreSet allowed_cores();
// How many of them can be kept busy: fewer, if the process's container has a quota.
int usable_cores(const CoreSet &allowed = allowed_cores());

// A thread that leaves the process's signals to the host program's own threads.
std::thread start_quiet_thread(const char *name, std::function<void()> body);

// Best effort: a thread that cannot be moved still works where it is.
void confine(std::thread &thread, const CoreSet &cores);
// Where the calling thread runs at this moment.
int current_core();
// Moves it there if its affinity allows that, and leaves it free to move again.
void move_to_core(int core);

// One turn of a polling loop.
void relax();

void call_in_forked_children(void (*handler)());
// Of several `before` handlers, the one given last runs first.
void call_around_forks(void (*before)(), void (*in_parent)(), void (*in_child)());
// At exit: after the atexit handlers, but before the destructors of libraries loaded after this
// one. It keeps one handler.
void call_before_later_libraries_end(void (*handler)());

} // namespace blasgpu::os
