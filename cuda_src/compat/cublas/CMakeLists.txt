# libblasgpu_cublas.so: cuBLAS's names, on top of the public header alone.
set(generated "${PROJECT_BINARY_DIR}/generated/cublas")
blasgpu_generate(cublas cublas/routines.c)
add_library(blasgpu_cublas SHARED description.c gemm.c handle.c legacy.c matrices.c statuses.c
            transfers.c vectors.c "${generated}/routines.c")
# Built as its users may be, without CUDA's headers.
set_property(TARGET blasgpu_cublas PROPERTY INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}"
             "${CMAKE_CURRENT_SOURCE_DIR}/include" "${generated}/include"
             "${PROJECT_SOURCE_DIR}/include")
target_compile_options(blasgpu_cublas PRIVATE -Wall -Wextra $<$<BOOL:${BLASGPU_WERROR}>:-Werror>)
target_link_libraries(blasgpu_cublas PRIVATE blasgpu Threads::Threads m)
# A MEX file that is cleared must not take the legacy handle with it.
target_link_options(blasgpu_cublas PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
# Its calls to itself must not reach another cuBLAS in the process.
target_link_options(blasgpu_cublas PRIVATE LINKER:-Bsymbolic-functions)
set(headers "${CMAKE_INSTALL_INCLUDEDIR}/blasgpu_cublas")
set_target_properties(blasgpu_cublas PROPERTIES
    C_STANDARD 11
    C_VISIBILITY_PRESET hidden
    EXPORT_NAME cublas
    INSTALL_RPATH "$ORIGIN"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS blasgpu_cublas EXPORT blasgpu INCLUDES DESTINATION "${headers}")
# In a folder of their own, so that they hide NVIDIA's only from a program that asks.
install(DIRECTORY include/ "${generated}/include/" DESTINATION "${headers}")
