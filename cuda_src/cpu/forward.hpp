// Passes a call's arguments on to a C function of a given signature.
#pragma once

#include <cstring>
#include <utility>

#include "base/problems/request.hpp"

namespace blasgpu::cpu {

template <class Result, class... Passed>
class Forward {
public:
    // What the function returns goes to where the next argument points.
    static void call(void *function, const Arguments &arguments) {
        call_with(reinterpret_cast<Function>(function), arguments,
                  std::index_sequence_for<Passed...>{});
    }

private:
    using Function = Result (*)(Passed...);

    template <class T>
    static T as(Argument argument) {
        if constexpr (std::is_pointer_v<T>)
            return argument.pointer;
        else if constexpr (std::is_floating_point_v<T>)
            return T(argument.real);
        else
            return T(argument.integer);
    }

    template <size_t... Index>
    static void call_with(Function function, const Arguments &arguments,
                          std::index_sequence<Index...>) {
        if constexpr (std::is_void_v<Result>) {
            function(as<Passed>(arguments[Index])...);
        } else {
            const Result result = function(as<Passed>(arguments[Index])...);
            std::memcpy(arguments[sizeof...(Index)].pointer, &result, sizeof result);
        }
    }
};

} // namespace blasgpu::cpu
