# Sets openblas_path to the library that the core opens at run time: a bundled copy, relative to
# libblasgpu's folder, or the system's. The core asks it for its integer width when it loads it.

set(BLASGPU_BUNDLE_OPENBLAS "" CACHE PATH "Folder of an OpenBLAS to install beside the library")

if(BLASGPU_BUNDLE_OPENBLAS)
    file(GLOB bundled_main RELATIVE "${BLASGPU_BUNDLE_OPENBLAS}"
         "${BLASGPU_BUNDLE_OPENBLAS}/lib*openblas*.so")
    if(NOT bundled_main)
        message(FATAL_ERROR "No OpenBLAS in BLASGPU_BUNDLE_OPENBLAS=${BLASGPU_BUNDLE_OPENBLAS}")
    endif()
    list(GET bundled_main 0 bundled_main)
    set(openblas_path "openblas/${bundled_main}")
    # Some builds keep their Fortran run-time libraries beside them.
    file(GLOB bundled_files "${BLASGPU_BUNDLE_OPENBLAS}/*.so*")
    file(COPY ${bundled_files} DESTINATION "${PROJECT_BINARY_DIR}/openblas")
    install(PROGRAMS ${bundled_files} DESTINATION "${CMAKE_INSTALL_LIBDIR}/openblas")
else()
    find_library(BLASGPU_OPENBLAS NAMES openblas libopenblas.so.0 openblas64 libopenblas64.so.0
                 openblas64_ DOC "The system's OpenBLAS")
    if(NOT BLASGPU_OPENBLAS)
        message(FATAL_ERROR "OpenBLAS was not found. Install it (Debian: libopenblas-dev), "
                            "or set BLASGPU_OPENBLAS to the shared library.")
    endif()
    # The unversioned name is a link that only a development package has.
    if(EXISTS "${BLASGPU_OPENBLAS}.0")
        set(openblas_path "${BLASGPU_OPENBLAS}.0")
    else()
        set(openblas_path "${BLASGPU_OPENBLAS}")
    endif()
endif()
message(STATUS "OpenBLAS: ${openblas_path}")

add_library(blasgpu_loader MODULE loader/loader.cpp)
if(BLASGPU_BUNDLE_OPENBLAS)
    set(openblas_file "${PROJECT_BINARY_DIR}/${openblas_path}")
    set(openblas_folder "$ORIGIN")
else()
    set(openblas_file "${openblas_path}")
    cmake_path(GET openblas_path PARENT_PATH openblas_folder)
endif()
# It calls nothing in OpenBLAS. The old kind of search path comes ahead of LD_LIBRARY_PATH.
target_link_libraries(blasgpu_loader PRIVATE -Wl,--push-state,--no-as-needed "${openblas_file}"
                      -Wl,--pop-state,--as-needed,--disable-new-dtags)
set_target_properties(blasgpu_loader PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY openblas
                      INSTALL_RPATH "${openblas_folder}" BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS blasgpu_loader DESTINATION "${CMAKE_INSTALL_LIBDIR}/openblas")
