cmake_minimum_required(VERSION 3.25)
project(fareflow VERSION 0.1.0 LANGUAGES C CXX) # FindHDF5 fails without C

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# No -march: one build serves every node of a mixed cluster. No fused multiply-add: it rounds
# differently on the processors that have it.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)

include(cmake/dependencies.cmake)
include(cmake/folders.cmake)

# A folder includes only those before it; tests/pipeline/test_layers.py holds it to that.
set(FAREFLOW_FOLDERS
    src/core src/learn src/network src/rail src/metro src/bus src/input src/comm src/store src/engine stages
    src/output src/simulate src/cli)
foreach(folder IN LISTS FAREFLOW_FOLDERS)
  add_subdirectory(${folder})
endforeach()

include(cmake/install.cmake)
add_subdirectory(tools/benchmarks)

option(FAREFLOW_TESTS "Build the tests" ON)
if(FAREFLOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
