// Named cases, one to a process, which ends at the first failed check.
#pragma once

#include <string>

#define CHECK(condition) ((condition) ? void() : check_failed(__FILE__, __LINE__, #condition))

#define CASE(name)                                                                                 \
    static void name();                                                                            \
    static const bool name##_is_listed = list_case(#name, name);                                   \
    static void name()

// A case that also runs under ThreadSanitizer, which is too slow for all.
#define THREADED_CASE(name) CASE(name)
// A case of the second tier.
#define SLOW_CASE(name) CASE(name)

// What a failure prints to say where in a loop it came.
inline thread_local std::string trying;

bool list_case(const char *name, void (*body)());
[[noreturn]] void check_failed(const char *file, int line, const char *condition);
[[noreturn]] void skip(const char *reason);
