# libblasgpu_compat.so: the Fortran and CBLAS names, on top of the public header alone.
enable_language(C)

blasgpu_generate(compat compat/routines.c)
add_library(blasgpu_compat SHARED
    auxiliary.c
    failures.c
    handlers.c
    ${PROJECT_BINARY_DIR}/generated/compat/routines.c)
target_compile_options(blasgpu_compat PRIVATE -Wall -Wextra $<$<BOOL:${BLASGPU_WERROR}>:-Werror>)
target_link_libraries(blasgpu_compat PRIVATE blasgpu)
target_link_options(blasgpu_compat PRIVATE LINKER:--no-undefined)
# It lies beside the core, in the build folder as after installation.
set_target_properties(blasgpu_compat PROPERTIES
    C_STANDARD 11
    C_VISIBILITY_PRESET hidden
    LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    INSTALL_RPATH "$ORIGIN"
    BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS blasgpu_compat)
