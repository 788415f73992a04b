#include "support/check.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>

#include "blasgpu.h"

static auto &cases() {
    static std::map<std::string, void (*)()> all;
    return all;
}

[[noreturn]] static void end_with(int status) {
    std::fflush(stdout);
    std::_Exit(status);
}

bool list_case(const char *name, void (*body)()) { return cases().emplace(name, body).second; }

void check_failed(const char *file, int line, const char *condition) {
    std::printf("%s:%d: failed: %s\n  trying: %s\n  last error: %s\n", file, line, condition,
                trying.c_str(), blasgpu_last_error());
    end_with(1);
}

void skip(const char *reason) {
    std::puts(reason);
    end_with(77);
}

int main(int count, char **names) {
    for (int i = 1; i < count; ++i) cases().at(names[i])();
    std::puts("all checks passed");
}
