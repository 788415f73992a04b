# Runs a module of routines/, which writes `output` in the build's folder "generated".

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(blasgpu_generate module output)
    set(folder "${PROJECT_BINARY_DIR}/generated")
    file(GLOB generator "${PROJECT_SOURCE_DIR}/routines/*.py")
    add_custom_command(OUTPUT "${folder}/${output}" DEPENDS ${generator}
                       COMMAND Python3::Interpreter -B -m routines "${folder}" ${module}
                       WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
endfunction()
