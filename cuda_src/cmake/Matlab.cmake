# Installs the generated part of the MEX gateway with the core, so that building a gateway from an
# installed core needs only a C compiler.
file(GLOB matlab_generator CONFIGURE_DEPENDS routines/*.py)
set(matlab_files "${PROJECT_BINARY_DIR}/matlab")

add_custom_command(
    OUTPUT "${matlab_files}/routine_table.c"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${matlab_files}"
    COMMAND Python3::Interpreter -B -m routines "${matlab_files}"
            matlab_contents matlab_functions matlab_operators matlab_table
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS ${matlab_generator}
    VERBATIM)
add_custom_target(matlab ALL DEPENDS "${matlab_files}/routine_table.c")
install(DIRECTORY "${matlab_files}" DESTINATION share/blasgpu)
