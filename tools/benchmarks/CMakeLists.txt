# Programs that time one method alone. The benchmark of the same name builds each.
add_executable(benchmark_forest EXCLUDE_FROM_ALL forest.cpp)
target_link_libraries(benchmark_forest PRIVATE fareflow_learn)
add_executable(benchmark_dbscan EXCLUDE_FROM_ALL dbscan.cpp)
target_link_libraries(benchmark_dbscan PRIVATE fareflow_learn)
