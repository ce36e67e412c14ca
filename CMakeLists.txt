cmake_minimum_required(VERSION 3.20...4.0)
project(rffcast VERSION 0.1.0 LANGUAGES CXX)

option(RFFCAST_OPENMP "Use all cores through OpenMP, if the compiler has it" ON)
option(RFFCAST_PYTHON "Build the Python extension in place of the C++ library" OFF)
option(RFFCAST_TESTS "Build the C++ tests and the benchmark program" OFF)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
include(GNUInstallDirs)
include(cmake/Eigen.cmake)

set(sources
    base/blas_pool base/memory base/parallel base/random base/require
    linalg/svd linalg/tridiagonal
    data/basis data/grid data/samples data/waves
    theory/fixed_point theory/kernels theory/outcome theory/probes theory/system
    engines/cholesky_engine engines/factorization engines/ridge_axis engines/slice engines/spectral_engine
    engines/strain_table engines/surface
    models/design models/feature_map models/fit models/normal_equations models/ridge models/scoring models/simulate
    forecaster problem)
list(TRANSFORM sources REPLACE ".+" "cpp/src/\\0.cpp")

if(RFFCAST_PYTHON)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(rffcast NO_EXTRAS ${sources} cpp/bindings/module.cpp cpp/bindings/scipy_lapack.cpp)
  set_target_properties(rffcast PROPERTIES OUTPUT_NAME _core)
  install(TARGETS rffcast DESTINATION rffcast)
else()
  # Always shared, with only the interface visible: a program built for other vector instructions then cannot
  # swap its copies of Eigen's inline functions for ours.
  add_library(rffcast SHARED ${sources} cpp/src/linked_lapack.cpp)
  add_library(rffcast::rffcast ALIAS rffcast)
  find_package(LAPACK REQUIRED)
  target_link_libraries(rffcast PRIVATE LAPACK::LAPACK)
  set_target_properties(rffcast PROPERTIES VERSION ${PROJECT_VERSION} INSTALL_RPATH_USE_LINK_PATH ON)
  include(cmake/Install.cmake)
endif()

find_package(Threads REQUIRED)
target_link_libraries(rffcast PUBLIC Eigen3::Eigen PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(rffcast PRIVATE cpp/src PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>
                                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(rffcast PUBLIC cxx_std_17)
target_compile_definitions(rffcast PRIVATE EIGEN_DONT_PARALLELIZE)
# The math flags let loops vectorise; none of them reorders a sum. An embedding project with no build type gets -O3.
target_compile_options(rffcast PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=fast
                                       $<$<CONFIG:>:-O3 -DNDEBUG>)
set_target_properties(rffcast PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

if(RFFCAST_OPENMP)
  find_package(OpenMP COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(rffcast PRIVATE OpenMP::OpenMP_CXX)
  else()
    message(WARNING "The compiler has no OpenMP: rffcast will use more than one core only inside the BLAS")
  endif()
endif()

if(RFFCAST_TESTS)
  enable_testing()
  add_executable(rffcast_tests cpp/tests/tests.cpp)
  add_executable(rffcast_bench bench/native.cpp)
  target_link_libraries(rffcast_tests PRIVATE rffcast Threads::Threads)
  target_link_libraries(rffcast_bench PRIVATE rffcast)
  add_test(NAME rffcast_tests COMMAND rffcast_tests)
endif()
