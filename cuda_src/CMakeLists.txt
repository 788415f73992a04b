cmake_minimum_required(VERSION 3.24)

file(STRINGS include/blasgpu.h version REGEX "^#define BLASGPU_VERSION_")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version "." version)

set(architectures_are_chosen "${CMAKE_CUDA_ARCHITECTURES}$ENV{CUDAARCHS}")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo")
project(blasgpu VERSION ${version} LANGUAGES CXX CUDA)

# For the portable kernels. The PTX serves later GPUs, and Hopper's kernels are always built.
set(usual "75-real;80-real;90")
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    list(PREPEND usual 60-real 70-real)
endif()
if(NOT architectures_are_chosen)
    set(CMAKE_CUDA_ARCHITECTURES "${usual}" CACHE STRING "GPUs for the portable kernels" FORCE)
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES MATCHES "^[0-9]")
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES must list numbers, such as 80;90")
endif()
# On Hopper they start early and wait for their inputs, which code for an older GPU would not do.
if(NOT CMAKE_CUDA_ARCHITECTURES MATCHES "(^|;)90")
    list(APPEND CMAKE_CUDA_ARCHITECTURES 90-real)
endif()

option(BLASGPU_WERROR "Treat warnings, and register spills in Hopper's kernels, as errors" OFF)

include(GNUInstallDirs)
include(cmake/Generate.cmake)
include(cmake/Matlab.cmake)
include(cmake/OpenBlas.cmake)
find_package(Threads REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

include_directories(. include)
include_directories(SYSTEM ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
if(BLASGPU_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                        "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

add_library(blasgpu_sm90 OBJECT
    cuda/kernels/sm90/gemm_fp64_mma.cu
    cuda/kernels/sm90/gemm_split.cu
    cuda/kernels/sm90/gemm_wgmma.cu
    cuda/kernels/sm90/split_mend.cu
    cuda/kernels/sm90/split_multiply.cu
    cuda/kernels/sm90/split_pack.cu)
# Spelled out, because older CMake does not know the "a" that wgmma needs.
set_target_properties(blasgpu_sm90 PROPERTIES CUDA_ARCHITECTURES OFF)
target_compile_options(blasgpu_sm90 PRIVATE -gencode=arch=compute_90a,code=sm_90a
                       -Xptxas=-warn-spills,-warn-lmem-usage)

blasgpu_generate(entry_points entry_points.cpp)
add_library(blasgpu SHARED
    ${PROJECT_BINARY_DIR}/generated/entry_points.cpp
    api/arguments.cpp
    api/boundary.cpp
    api/context.cpp
    api/elementwise.cpp
    api/gemm.cpp
    api/graph.cpp
    api/memory.cpp
    api/product.cpp
    api/queries.cpp
    api/routine.cpp
    api/tuning.cpp
    api/views.cpp
    core/context.cpp
    core/convert.cpp
    core/cost.cpp
    core/elementwise_on_gpu.cpp
    core/gemm.cpp
    core/gpu_call.cpp
    core/halves.cpp
    core/matrix.cpp
    core/memory.cpp
    core/operand.cpp
    core/operation.cpp
    core/overlap.cpp
    core/progress.cpp
    core/run.cpp
    core/settings.cpp
    core/symmetry.cpp
    core/temporary.cpp
    core/text.cpp
    core/tuning.cpp
    core/tuning_format.cpp
    cpu/call_gate.cpp
    cpu/elementwise.cpp
    cpu/gemm.cpp
    cpu/long_sums.cpp
    cpu/loops.cpp
    cpu/mirror.cpp
    cpu/openblas.cpp
    cpu/openblas_needs.cpp
    cpu/routine.cpp
    cpu/stand_ins.cpp
    cpu/triangles.cpp
    cuda/backend.cpp
    cuda/capture.cpp
    cuda/copy.cpp
    cuda/devices.cpp
    cuda/driver.cpp
    cuda/estimate.cpp
    cuda/gemm.cpp
    cuda/gemm_kernel.cpp
    cuda/graph.cpp
    cuda/kernel_table.cpp
    cuda/lanes.cpp
    cuda/level3.cpp
    cuda/line_plan.cpp
    cuda/mailbox.cpp
    cuda/operation.cpp
    cuda/plan.cpp
    cuda/pool.cpp
    cuda/primary_context.cpp
    cuda/queue.cpp
    cuda/usable.cpp
    cuda/workspace.cpp
    cuda/kernels/add_and_reduce.cu
    cuda/kernels/combine.cu
    cuda/kernels/elementwise.cu
    cuda/kernels/gemm_fma.cu
    cuda/kernels/gemm_tiny.cu
    cuda/kernels/list_tiles.cu
    cuda/kernels/loading.cpp
    cuda/kernels/map.cu
    cuda/kernels/matrix_vector.cu
    cuda/kernels/mirror.cu
    cuda/kernels/mirrored_vector.cu
    cuda/kernels/pack.cu
    cuda/kernels/rank_update.cu
    cuda/kernels/reduce.cu
    cuda/kernels/repair.cu
    cuda/kernels/rotation.cu
    cuda/kernels/solve_block.cu
    cuda/kernels/solve_vector.cu
    cuda/kernels/sum_parts.cu
    cuda/kernels/sm90/tensor_map.cpp
    opencl/api.cpp
    opencl/backend.cpp
    opencl/clblast.cpp
    opencl/devices.cpp
    opencl/gemm.cpp
    opencl/kernels.cpp
    opencl/level3.cpp
    opencl/session.cpp
    opencl/transfer.cpp
    os/linux.cpp
    os/linux_libraries.cpp
    os/linux_static_guards.cpp
    pipeline/chunks.cpp
    pipeline/copy.cpp
    pipeline/first_touch.cpp
    pipeline/gemm.cpp
    pipeline/operation.cpp
    pipeline/schedule.cpp
    pipeline/seating.cpp
    pipeline/tiled_product.cpp
    pipeline/tiling.cpp
    pipeline/turn.cpp
    pipeline/workers.cpp
    $<TARGET_OBJECTS:blasgpu_sm90>)

# Blackwell's code is made from Hopper's PTX, as its driver would do for 14 s at the first call. That
# spares the build two more passes of the compiler's front end.
if(CMAKE_CUDA_ARCHITECTURES STREQUAL usual AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    foreach(blackwell 100 120)
        target_compile_options(blasgpu PRIVATE
            $<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_90,code=sm_${blackwell}>)
    endforeach()
endif()

# Parsing these takes most files as long as the rest of their compilation.
foreach(header algorithm array atomic cmath functional map memory mutex optional sstream vector)
    target_precompile_headers(blasgpu PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
endforeach()

string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES}")
list(SORT architectures COMPARE NATURAL)
list(GET architectures 0 oldest_architecture)
target_compile_definitions(blasgpu PRIVATE
    BLASGPU_VERSION_TEXT="${PROJECT_VERSION}"
    BLASGPU_OPENBLAS_PATH="${openblas_path}"
    BLASGPU_OLDEST_ARCHITECTURE=${oldest_architecture})

# MATLAB brings an older libstdc++, so ours is linked in and hidden. The library is never unloaded,
# because threads keep their default contexts in it.
set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
target_link_options(blasgpu PRIVATE -static-libstdc++ -static-libgcc
                    "LINKER:--version-script=${exports}" LINKER:--no-undefined LINKER:-z,nodelete)
target_link_libraries(blasgpu PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(blasgpu PROPERTIES SOVERSION 1 LINKER_LANGUAGE CXX LINK_DEPENDS "${exports}"
                      PUBLIC_HEADER "include/blasgpu.h;include/blasgpu_routines.h")
install(TARGETS blasgpu EXPORT blasgpu INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

add_subdirectory(compat)
include(cmake/Package.cmake)
