find_package(GTest REQUIRED)

# tests/NAME/*.cpp test src/NAME, as one program.
foreach(folder IN LISTS FAREFLOW_FOLDERS)
  get_filename_component(name ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(sources)
    add_executable(test_${name} ${sources})
    target_include_directories(test_${name} PRIVATE .)
    target_compile_options(test_${name} PRIVATE -O0) # compiling them takes longer than running them
    target_link_libraries(test_${name} PRIVATE fareflow_${name} fmt::fmt GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
  endif()
endforeach()

# tools/fuzz builds it with Clang. The target only tells tools/lint how.
add_library(fuzz_parsers OBJECT EXCLUDE_FROM_ALL fuzz/parsers.cpp)
target_include_directories(fuzz_parsers PRIVATE .)
target_link_libraries(fuzz_parsers PRIVATE fareflow_input fmt::fmt)

# These run the program under mpirun, as a user does. Each launch has a time limit of its own as well.
# They need the packages of tools/environments/python.yml.
foreach(suite pipeline faults)
  add_test(NAME ${suite}
           COMMAND pytest -q -ra -n 2 -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/${suite}")
  set_tests_properties(${suite} PROPERTIES
                       TIMEOUT 1800
                       ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()

# The fault tests find it beside the program.
add_library(failing_disk MODULE faults/failing_disk.cpp)
target_compile_options(failing_disk PRIVATE -fno-sanitize=all)
target_link_options(failing_disk PRIVATE -fno-sanitize=all)
target_link_libraries(failing_disk PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(failing_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# What `tools/test --long` needs.
add_executable(past_limits EXCLUDE_FROM_ALL cluster/past_limits.cpp)
target_link_libraries(past_limits PRIVATE fareflow_engine fareflow_comm fmt::fmt)
add_custom_target(long_tests DEPENDS fareflow failing_disk past_limits)
