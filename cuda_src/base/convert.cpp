#include "base/convert.hpp"

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <stdexcept>
#include <type_traits>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/elements.hpp"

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
        // The compiler makes no vectors of bools.
        const std::conditional_t<std::is_same_v<To, bool>, uint8_t, To> result =
            converted<To>(value);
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

// The compiler uses vector instructions. A streamed target is filled one cache line at a time.
template <class From, class To>
[[gnu::always_inline]] inline void convert_adjacent(const char *source, const char *next_run,
                                                    char *target, int64_t count, Stores stores) {
    constexpr int64_t per_line = kLineBytes / sizeof(To), source_bytes = per_line * sizeof(From);
    const uintptr_t address = reinterpret_cast<uintptr_t>(target);
    if (stores == Stores::kCached || address % sizeof(To) != 0)
        return convert_elements<From, To>(source, 1, target, 1, count);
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
        stream_line(target + done * sizeof(To), line);
    }
    convert_elements<From, To>(source + done * sizeof(From), 1, target + done * sizeof(To), 1,
                               count - done);
}

template <class From, class To>
[[gnu::always_inline]] inline void convert_runs(const Copy &copy, [[maybe_unused]] Stores stores) {
    const Matrix from = copy.from, to = copy.to;
    const int64_t source_pitch = from.ld * int64_t(sizeof(From));
    for (int64_t item = 0; item < from.count; ++item) {
        const char *first_source =
            static_cast<const char *>(from.data) + item * from.stride * int64_t(sizeof(From));
        char *first_target = static_cast<char *>(to.data) + item * to.stride * int64_t(sizeof(To));
        for (int64_t run = 0; run < from.cols; ++run) {
            const char *source = first_source + run * source_pitch;
            char *target = first_target + run * to.ld * int64_t(sizeof(To));
            [[maybe_unused]] const char *next_run =
                run + 1 < from.cols ? source + source_pitch : source;
            if (from.step != 1 || to.step != 1)
                convert_elements<From, To>(source, from.step, target, to.step, from.rows);
            else if constexpr (std::is_integral_v<To> && !std::is_same_v<From, To>)
                convert_elements<From, To>(source, 1, target, 1, from.rows); // never streamed
            else if constexpr (kIsComplex<From> && kIsComplex<To>) // whose parts make vectors
                convert_adjacent<decltype(From::re), decltype(To::re)>(source, next_run, target,
                                                                       2 * from.rows, stores);
            else
                convert_adjacent<From, To>(source, next_run, target, from.rows, stores);
        }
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
#ifdef __x86_64__
    // The whole environment includes the x87 unit's, which takes as long as a block of elements.
    DefaultRounding() : callers_(_mm_getcsr()) { _mm_setcsr(_MM_MASK_MASK); }
    ~DefaultRounding() { _mm_setcsr(callers_); }

private:
    unsigned callers_;
#else
    DefaultRounding() {
        std::fegetenv(&callers_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultRounding() { std::fesetenv(&callers_); }

private:
    std::fenv_t callers_;
#endif
};

void copy_bits(const Copy &copy, Stores stores) {
    switch (size_of(copy.from.type)) {
    case 1: return convert_as<uint8_t, uint8_t>(copy, stores);
    case 2: return convert_as<uint16_t, uint16_t>(copy, stores);
    case 4: return convert_as<uint32_t, uint32_t>(copy, stores);
    case 8: return convert_as<uint64_t, uint64_t>(copy, stores);
    default: return convert_as<Complex<double>, Complex<double>>(copy, stores);
    }
}

// Rare pairs of types get no loop of their own. The first step is exact, or specified so.
template <class From, class Between, class To>
void convert_through(const Copy &copy, Stores stores) {
    constexpr int64_t most = 1024;
    constexpr blasgpu_type type = std::is_integral_v<Between> ? BLASGPU_TYPE_I64 : BLASGPU_TYPE_F64;
    Between values[most];
    for (int64_t index = 0, parts = copy.part_count(most); index < parts; ++index) {
        const Copy part = copy.part(index, most);
        const Matrix between = part.to.dense_at(values, type, kHost);
        convert_as<From, Between>({part.from, between}, Stores::kCached);
        convert_as<Between, To>({between, part.to}, stores);
    }
}

template <class From, class To>
void convert_between(const Copy &copy, Stores stores) {
    constexpr bool is_whole = std::is_integral_v<From> && std::is_integral_v<To>;
    using Between = std::conditional_t<is_whole, int64_t, double>;
    constexpr bool is_common = std::is_floating_point_v<From> || std::is_floating_point_v<To>;
    constexpr bool takes_any = !std::is_integral_v<To> || std::is_same_v<To, bool>;
    if constexpr (std::is_same_v<From, To>) // as bools and bytes are
        copy_bits(copy, stores);
    else if constexpr (kIsComplex<From> && !kIsComplex<To> && !std::is_same_v<To, bool>)
        throw std::logic_error("there is no conversion between these types");
    else if constexpr (std::is_same_v<From, Between> || std::is_same_v<To, Between> ||
                       (takes_any && (is_common || kIsComplex<From>)))
        convert_as<From, To>(copy, stores);
    else
        convert_through<From, Between, To>(copy, stores);
}

} // namespace

void convert(const Copy &copy, Stores stores) {
    if (copy.from.type == copy.to.type) return copy_bits(copy, stores);
    const DefaultRounding rounding;
    with_type(copy.from.type, [&](auto from) {
        with_output_type(copy.to.type, [&](auto to) {
            convert_between<decltype(from), decltype(to)>(copy, stores);
        });
    });
}

void convert(const Matrix &from, const Matrix &to, const Mask &mask, Stores stores) {
    const auto rows_of = [&](int64_t col) {
        const Mask own = mask.from(0, col);
        return std::pair{std::max<int64_t>(own.first, 0), std::min(own.end, to.rows)};
    };
    const std::pair<int64_t, int64_t> all{0, to.rows};
    if (!mask || (rows_of(0) == all && rows_of(to.cols - 1) == all))
        return convert({from, to}, stores);
    for (int64_t col = 0; col < to.cols; ++col)
        if (const auto [first, end] = rows_of(col); first < end)
            convert({from.block(first, col, end - first, 1), to.block(first, col, end - first, 1)},
                    stores);
}

} // namespace blasgpu
