// What every entry point shares: finding the context, and turning failures into a status.
#pragma once

#include <algorithm>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>

#include "base/error.hpp"
#include "dispatch/context.hpp"
#include "dispatch/memory.hpp"

struct blasgpu_context : blasgpu::Context {
    using Context::Context;
};

namespace blasgpu {

inline Context &resolve(blasgpu_context *ctx) {
    Context &context = ctx ? *ctx : Context::of_this_thread();
    if (context.observer.is_being_called)
        reject("the context is in the middle of a call, so its progress callback must not use it");
    return context;
}

blasgpu_status report(blasgpu_status status, const char *routine, const char *message,
                      OutputState output = OutputState::kNotAtStake, int argument = 0) noexcept;

// For an entry point that has called another, whose failure then becomes its own.
[[noreturn]] void fail_as_last_call(blasgpu_status status);

// The line of the log setting, for the context's last call. Each size follows a space.
void log_call(Context &context, const char *routine, const std::string &sizes);
void log_product(Context &context, const char *routine, const GemmShape &shape);

// Counts from 1, and gives 0 if the word is not among them.
int position_of_first_word(std::string_view text, std::string_view words);

// What a body may return. Declining through an exception would take as long as a small product.
enum class Answer { kDone, kDeclined };

template <class Body>
blasgpu_status guarded(const char *routine, Body &&body) noexcept {
    begin_locating();
    try {
        if constexpr (std::is_void_v<decltype(body())>)
            body();
        else if (body() == Answer::kDeclined)
            return report(BLASGPU_ERROR_DECLINED, routine, kDeclined, OutputState::kUnchanged);
        return BLASGPU_SUCCESS;
    } catch (const Error &error) {
        return report(error.status, routine, error.what(), error.output, error.argument);
    } catch (const HostMemoryError &error) {
        return report(BLASGPU_ERROR_OUT_OF_MEMORY, routine, "out of host memory", error.output);
    } catch (const std::bad_alloc &) {
        return report(BLASGPU_ERROR_OUT_OF_MEMORY, routine, "out of host memory");
    } catch (const std::exception &error) {
        return report(BLASGPU_ERROR_INTERNAL, routine, error.what());
    }
}

// The same for a function whose arguments have these names, with spaces between them. A message
// about an argument starts with its name, by which this finds its position.
template <class Body>
blasgpu_status guarded(const char *routine, const char *argument_names, Body &&body) noexcept {
    return guarded(routine, [&] {
        try {
            return body();
        } catch (Error &error) {
            if (error.status == BLASGPU_ERROR_INVALID_ARGUMENT)
                error.argument = position_of_first_word(error.what(), argument_names);
            throw;
        }
    });
}

// For the structs that start with their own size.
template <class Struct>
void require_sized(const Struct *given, const char *name, size_t least = sizeof(Struct)) {
    require_pointer(given, name);
    if (given->size < least)
        reject(name, "->size is ", given->size, ", but must be the size of the struct, at least ",
               least);
}

// A program built for an earlier version passes a shorter struct. One built for a later version may
// pass a longer one, if it uses no field that we lack.
template <class Desc>
Desc read_desc(const Desc *desc, size_t first_size) {
    constexpr size_t most_plausible_size = 1024;
    require_sized(desc, "desc", first_size);
    if (desc->size == sizeof *desc) return *desc;
    const char *bytes = reinterpret_cast<const char *>(desc);
    if (desc->size > most_plausible_size || desc->size % alignof(Desc) != 0)
        reject("desc->size is ", desc->size, ", but must be the size of the struct, ",
               sizeof *desc);
    const size_t known = std::min(desc->size, sizeof *desc);
    if (std::any_of(bytes + known, bytes + desc->size, [](char byte) { return byte != 0; }))
        fail(BLASGPU_ERROR_NOT_SUPPORTED, "desc->size is ", desc->size, ", and a field beyond the ",
             sizeof *desc, " bytes that this version knows is set");
    Desc whole{};
    std::memcpy(&whole, desc, known);
    return whole;
}

} // namespace blasgpu
