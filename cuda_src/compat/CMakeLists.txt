# libblasgpu_compat.so: the names of Fortran, CBLAS and a preloaded cuBLAS, on top of the public header alone.
enable_language(C ASM)

blasgpu_generate(compat compat/routines.c)
blasgpu_generate(compat_choices compat/choices.c)
blasgpu_generate(compat_trampolines compat/trampolines.S)
blasgpu_generate(cublas_preloaded compat/cublas.c)
add_library(blasgpu_compat SHARED
    attempt.c
    auxiliary.c
    bypass.c
    contexts.c
    conventions.c
    core.c
    cublas/description.c
    cublas/preloaded/call.c
    cublas/preloaded/legacy_stream.c
    cublas/preloaded/lt.c
    cublas/preloaded/memory.c
    ending.c
    environment.c
    failures.c
    handlers.c
    lapack.c
    libraries.c
    offer.c
    routes.c
    ${PROJECT_BINARY_DIR}/generated/compat/choices.c
    ${PROJECT_BINARY_DIR}/generated/compat/cublas.c
    ${PROJECT_BINARY_DIR}/generated/compat/routines.c
    ${PROJECT_BINARY_DIR}/generated/compat/trampolines.S)
target_include_directories(blasgpu_compat PRIVATE cublas/include)
target_compile_definitions(blasgpu_compat PRIVATE _GNU_SOURCE)
target_compile_options(blasgpu_compat PRIVATE -Wall -Wextra $<$<BOOL:${BLASGPU_WERROR}>:-Werror>)
# A route goes by the return address, which must show that it is we who call xerbla.
set_source_files_properties(failures.c PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)
# So does dlsym, which must see its caller's and not ours, in every type of build.
set_source_files_properties(cublas/preloaded/memory.c PROPERTIES
    COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all")

# It opens the core at run time, and is never unloaded, because threads keep contexts through it.
set(versions "${CMAKE_CURRENT_SOURCE_DIR}/versions.map")
target_link_libraries(blasgpu_compat PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(blasgpu_compat PRIVATE "LINKER:--version-script=${versions}"
                    LINKER:--no-undefined LINKER:-z,nodelete)
# It lies beside the core, in the build folder as after installation.
set_target_properties(blasgpu_compat PROPERTIES
    C_STANDARD 11
    C_VISIBILITY_PRESET hidden
    EXPORT_NAME compat
    LINKER_LANGUAGE C
    LINK_DEPENDS "${versions}"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS blasgpu_compat EXPORT blasgpu)

add_subdirectory(cublas)
