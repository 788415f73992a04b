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

option(BLASGPU_WERROR "Treat warnings, and register spills in tensor-core kernels, as errors" OFF)

include(GNUInstallDirs)
include(cmake/Generate.cmake)
include(cmake/Matlab.cmake)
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
# This leaves a fifth of the size, but older drivers cannot read it.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all;-compress-mode=size>")
endif()
if(BLASGPU_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                        "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

include(cmake/OpenBlas.cmake)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" cuda/*.cu)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     api/*.cpp array/*.cpp base/*.cpp cpu/*.cpp cuda/*.cpp dispatch/*.cpp opencl/*.cpp os/*.cpp
     pipeline/*.cpp)
# The slowest to compile go first, which are the solvers' kernels, so that no core idles at the end.
list(REVERSE kernels)
list(PREPEND sources ${kernels})
set(hopper_sources ${sources})
list(FILTER hopper_sources INCLUDE REGEX "/sm90/.*\\.cu$")
set(ampere_sources ${sources})
list(FILTER ampere_sources INCLUDE REGEX "/sm80/.*\\.cu$")
list(REMOVE_ITEM sources ${hopper_sources} ${ampere_sources})

add_library(blasgpu_sm90 OBJECT ${hopper_sources})
# Spelled out, because older CMake does not know the "a" that wgmma needs.
set_target_properties(blasgpu_sm90 PROPERTIES CUDA_ARCHITECTURES OFF)
target_compile_options(blasgpu_sm90 PRIVATE -gencode=arch=compute_90a,code=sm_90a
                       -Xptxas=-warn-spills,-warn-lmem-usage)

# All of their code is made from PTX for 8.0, so that every GPU runs the instructions that an A100 has.
set(ampere_code compute_80 sm_80 sm_90)
if(NOT CMAKE_CUDA_ARCHITECTURES STREQUAL usual)
    set(ampere_code compute_80)
    foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
        if(architecture MATCHES "^([0-9]+)(-real)?$" AND CMAKE_MATCH_1 GREATER_EQUAL 80)
            list(APPEND ampere_code sm_${CMAKE_MATCH_1})
        endif()
    endforeach()
elseif(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND ampere_code sm_100 sm_120)
endif()
function(add_mma_kernels target)
    add_library(${target} OBJECT ${ampere_sources})
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES OFF)
    list(TRANSFORM ARGN PREPEND -gencode=arch=compute_80,code=)
    target_compile_options(${target} PRIVATE ${ARGN} -Xptxas=-warn-spills,-warn-lmem-usage)
endfunction()
add_mma_kernels(blasgpu_sm80 ${ampere_code})
# Checked but not linked: these GPUs run the code for 8.0, unless a build is for them alone.
if(BLASGPU_WERROR AND CMAKE_CUDA_ARCHITECTURES STREQUAL usual)
    add_mma_kernels(blasgpu_spill_check sm_86 sm_89)
endif()

blasgpu_generate(entry_points entry_points.cpp)
blasgpu_generate(solvers solver_entry_points.cpp)
blasgpu_generate(operator_table operator_table.hpp)
add_library(blasgpu SHARED ${sources} ${PROJECT_BINARY_DIR}/generated/entry_points.cpp
            ${PROJECT_BINARY_DIR}/generated/solver_entry_points.cpp
            ${PROJECT_BINARY_DIR}/generated/operator_table.hpp $<TARGET_OBJECTS:blasgpu_sm80>
            $<TARGET_OBJECTS:blasgpu_sm90>)
target_include_directories(blasgpu PRIVATE ${PROJECT_BINARY_DIR})
# So that its loops become vector instructions.
set_source_files_properties(cpu/map.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")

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
file(GLOB headers include/*.h)
set_target_properties(blasgpu PROPERTIES SOVERSION 1 LINKER_LANGUAGE CXX LINK_DEPENDS "${exports}"
                      PUBLIC_HEADER "${headers}")
install(TARGETS blasgpu EXPORT blasgpu INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# The Python package's generated modules, which must match the tables that the library was built from.
blasgpu_generate(python_modules python/forwarding.py)
add_custom_target(python_modules ALL DEPENDS ${PROJECT_BINARY_DIR}/generated/python/forwarding.py)
install(DIRECTORY ${PROJECT_BINARY_DIR}/generated/python DESTINATION share/blasgpu)

add_subdirectory(compat)
include(cmake/Package.cmake)
