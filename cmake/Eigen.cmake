# Eigen from the system or conda; a Python build also looks in its build requirement cmeel-eigen.
# Eigen 5 refuses a request for version 3.4, so ask for none and check afterwards.
if(RFFCAST_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  execute_process(COMMAND ${Python_EXECUTABLE} -m cmeel cmake OUTPUT_VARIABLE cmeel_prefix
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 CONFIG REQUIRED PATHS ${cmeel_prefix})
  if(Eigen3_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "rffcast needs Eigen 3.4 or later, but found ${Eigen3_VERSION} in ${Eigen3_DIR}")
  endif()
endif()
