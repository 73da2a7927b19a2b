fareflow_folder(output PUBLIC fareflow_store
                       PRIVATE fareflow_stages Arrow::arrow_shared Parquet::parquet_shared LibArchive::LibArchive
                               Threads::Threads ${SODIUM_LIBRARY} ${UTF8PROC_LIBRARY})
target_include_directories(fareflow_output SYSTEM PRIVATE "${SODIUM_INCLUDE_DIR}")

file(GLOB_RECURSE page_files CONFIGURE_DEPENDS report/page/*)
set(page "${CMAKE_CURRENT_BINARY_DIR}/embedded/report_page.inc")
set(versions "{}")
foreach(part IN ITEMS "fareflow;${PROJECT_VERSION}" "MPI standard;${MPI_C_VERSION}" "HDF5;${HDF5_VERSION}"
                      "Arrow;${Arrow_VERSION}" "${CMAKE_CXX_COMPILER_ID} C++;${CMAKE_CXX_COMPILER_VERSION}")
  list(POP_FRONT part name)
  string(JSON versions SET "${versions}" "${name}" "\"${part}\"")
endforeach()
string(REPLACE "\n" "" versions "${versions}")
add_custom_command(OUTPUT "${page}" VERBATIM
                   COMMAND "${CMAKE_COMMAND}" "-DECHARTS=${FAREFLOW_ECHARTS}" "-DVERSIONS=${versions}"
                           "-DOUTPUT=${page}" -P "${CMAKE_CURRENT_SOURCE_DIR}/report/page.cmake"
                   DEPENDS report/page.cmake ${page_files} "${FAREFLOW_ECHARTS}")
add_custom_target(report_page DEPENDS "${page}") # for tools/lint, which compiles nothing
add_dependencies(fareflow_output report_page)
target_include_directories(fareflow_output PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
