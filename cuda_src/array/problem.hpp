// Every verb on arrays but map and matmul, so that a back end needs one entry for them all.
#pragma once

#include <variant>

#include "array/indexing.hpp"
#include "array/order.hpp"
#include "array/reduction.hpp"
#include "array/series.hpp"

namespace blasgpu {

using ArrayProblem = std::variant<Reduction, Scan, Sort, Search, Indexed, Find, Series>;

inline Operands &operands_of(ArrayProblem &problem) {
    return std::visit([](Operands &arrays) -> Operands & { return arrays; }, problem);
}

inline const Operands &operands_of(const ArrayProblem &problem) {
    return operands_of(const_cast<ArrayProblem &>(problem));
}

} // namespace blasgpu
