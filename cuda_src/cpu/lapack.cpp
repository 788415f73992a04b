#include "cpu/lapack.hpp"

#include <cstring>

namespace blasgpu::cpu {

void *Lapack::find(LapackRoutine routine) const {
    static constexpr const char *names[][4] = {
        {"sgetrf_", "dgetrf_", "cgetrf_", "zgetrf_"}, {"sgetf2_", "dgetf2_", "cgetf2_", "zgetf2_"},
        {"sgetri_", "dgetri_", "cgetri_", "zgetri_"}, {"spotrf_", "dpotrf_", "cpotrf_", "zpotrf_"},
        {"sgeqrf_", "dgeqrf_", "cgeqrf_", "zgeqrf_"}, {"sorgqr_", "dorgqr_", "cungqr_", "zungqr_"},
        {"sormqr_", "dormqr_", "cunmqr_", "zunmqr_"}, {"sgels_", "dgels_", "cgels_", "zgels_"}};
    static_assert(std::size(names) == std::extent_v<decltype(library.known_lapack)>);
    const int row = int(routine), column = blas_index_of(type);
    return library.find_once(library.known_lapack[row][column], names[row][column]);
}

int64_t Lapack::integer_at(const void *array, int64_t index) const {
    if (library.has_wide_integers()) return static_cast<const int64_t *>(array)[index];
    int32_t value;
    std::memcpy(&value, static_cast<const char *>(array) + index * sizeof value, sizeof value);
    return value;
}

void Lapack::set_integer(void *array, int64_t index, int64_t value) const {
    const size_t bytes = library.has_wide_integers() ? 8 : 4;
    std::memcpy(static_cast<char *>(array) + index * bytes, &value, bytes);
}

} // namespace blasgpu::cpu
