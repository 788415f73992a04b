#include "core/convert.hpp"

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <type_traits>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace blasgpu {
namespace {

constexpr int64_t kLineBytes = 64;
// The hardware's prefetcher stops at the end of each page and of each run.
constexpr int64_t kPrefetchBytes = 4096;

// Through memcpy, because host arrays may have any alignment.
template <class From, class To>
[[gnu::always_inline]] inline void convert_elements(const char *source, int64_t source_step,
                                                    char *target, int64_t target_step,
                                                    int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
        From value;
        std::memcpy(&value, source + i * source_step * int64_t(sizeof(From)), sizeof(From));
        To result;
        if constexpr (std::is_same_v<From, To>)
            result = value;
        else
            result = static_cast<To>(static_cast<double>(value));
        std::memcpy(target + i * target_step * int64_t(sizeof(To)), &result, sizeof(To));
    }
}

[[gnu::always_inline]] inline void stream_line(char *target, const char *line) {
#ifdef __x86_64__
    for (int i = 0; i < kLineBytes / 16; ++i)
        _mm_stream_si128(reinterpret_cast<__m128i *>(target) + i,
                         _mm_load_si128(reinterpret_cast<const __m128i *>(line) + i));
#else
    std::memcpy(target, line, kLineBytes);
#endif
}

// Fills one cache line of the target at a time, which the compiler does with vector instructions.
template <class From, class To>
[[gnu::always_inline]] inline void convert_adjacent(const char *source, const char *next_run,
                                                    char *target, int64_t count, Stores stores) {
    constexpr int64_t per_line = kLineBytes / sizeof(To), source_bytes = per_line * sizeof(From);
    const uintptr_t address = reinterpret_cast<uintptr_t>(target);
    const bool streams = stores == Stores::kStreaming && address % sizeof(To) == 0;
    const int64_t run_bytes = count * sizeof(From), ahead = std::min(kPrefetchBytes, run_bytes);

    int64_t done = std::min<int64_t>(count, -address % kLineBytes / sizeof(To));
    convert_elements<From, To>(source, 1, target, 1, done);
    for (; done + per_line <= count; done += per_line) {
        const int64_t offset = done * sizeof(From), later = offset + ahead;
        const char *wanted = later < run_bytes ? source + later : next_run + (later - run_bytes);
        for (int64_t byte = 0; byte < source_bytes; byte += kLineBytes)
            __builtin_prefetch(wanted + byte, 0, 2);

        alignas(kLineBytes) char line[kLineBytes];
        convert_elements<From, To>(source + offset, 1, line, 1, per_line);
        if (streams)
            stream_line(target + done * sizeof(To), line);
        else
            std::memcpy(target + done * sizeof(To), line, kLineBytes);
    }
    convert_elements<From, To>(source + done * sizeof(From), 1, target + done * sizeof(To), 1,
                               count - done);
}

template <class From, class To>
[[gnu::always_inline]] inline void convert_runs(const Copy &copy, Stores stores) {
    const Matrix from = copy.from, to = copy.to;
    const int64_t source_pitch = from.ld * int64_t(sizeof(From));
    for (int64_t run = 0; run < from.cols; ++run) {
        const char *source = static_cast<const char *>(from.data) + run * source_pitch;
        char *target = static_cast<char *>(to.data) + run * to.ld * int64_t(sizeof(To));
        const char *next_run = run + 1 < from.cols ? source + source_pitch : source;
        if (from.step == 1 && to.step == 1)
            convert_adjacent<From, To>(source, next_run, target, from.rows, stores);
        else
            convert_elements<From, To>(source, from.step, target, to.step, from.rows);
    }
}

#ifdef __x86_64__
template <class From, class To>
[[gnu::target("avx2")]] void convert_with_avx2(const Copy &copy, Stores stores) {
    convert_runs<From, To>(copy, stores);
}
#endif

template <class From, class To>
void convert_as(const Copy &copy, Stores stores) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        convert_with_avx2<From, To>(copy, stores);
    else
        convert_runs<From, To>(copy, stores);
    _mm_sfence(); // streaming stores are not ordered with later ones
#else
    convert_runs<From, To>(copy, stores);
#endif
}

// A host program may round another way or flush subnormals, and not alike in all of its threads.
class DefaultRounding {
public:
    DefaultRounding() {
        std::fegetenv(&callers_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultRounding() { std::fesetenv(&callers_); }

private:
    std::fenv_t callers_;
};

} // namespace

void convert(const Copy &copy, Stores stores) {
    with_type(copy.from.type, [&](auto element) {
        using From = decltype(element);
        if (copy.from.type == copy.to.type) return convert_as<From, From>(copy, stores);
        const DefaultRounding rounding;
        if (copy.to.type == BLASGPU_TYPE_F64) return convert_as<From, double>(copy, stores);
        return convert_as<From, float>(copy, stores);
    });
}

} // namespace blasgpu
