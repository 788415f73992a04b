// What the calls of one fuzz run share.
#pragma once

#include <map>
#include <string>

#include "support/context.hpp"
#include "support/random.hpp"

// Every function in the public headers. list_routines.py writes the list.
extern const std::initializer_list<const char *> kPublicFunctions;

namespace fuzz {

struct Tally {
    long succeeded = 0, failed = 0;
};
using Tallies = std::map<std::string, Tally>;

enum class Must { kSucceed, kFail, kNeither };
inline Must succeed_if(bool is_legal) { return is_legal ? Must::kSucceed : Must::kFail; }

class Fuzzer : public Random {
public:
    Fuzzer(uint64_t seed, Tallies &tallies) : Random(seed), tallies_(tallies) {}
    Fuzzer(const Fuzzer &) = delete;
    ~Fuzzer() { CHECK(blasgpu_context_destroy(context) == BLASGPU_SUCCESS); }

    // Draws the context and its settings for the next call, and how wild its arguments are.
    void begin_call();
    void set(const char *name, const char *value);
    bool goes_wild() { return one_in(wild_one_in_); }

    // These give a usual value, unless they go wild.
    int64_t number(int64_t usual);
    int flag(int first, int last);

    // Counts a call, and checks what any status promises. Returns whether it succeeded.
    bool judge(const std::string &function, blasgpu_status status, Must must);

    blasgpu_context *context = nullptr; // or the default one
    bool is_on_cpu = false;             // which refuses device memory
    bool may_fail = false;              // the settings can fail a legal routine

private:
    Tallies &tallies_;
    int wild_one_in_ = 1;
};

// Each makes one call at most, and none that would be legal but too large to give memory to.
void call_routine(Fuzzer &fuzzer);
void call_solver(Fuzzer &fuzzer);
void call_gemm(Fuzzer &fuzzer);
void call_elementwise(Fuzzer &fuzzer);
void call_on_views(Fuzzer &fuzzer);
// These may make a few.
void call_settings(Fuzzer &fuzzer);
void call_services(Fuzzer &fuzzer);

} // namespace fuzz

#define JUDGE(must, function, ...) fuzzer.judge(#function, function(__VA_ARGS__), must)
