# Programs that time one method alone. The benchmark of the same name builds each.
add_executable(benchmark_forest EXCLUDE_FROM_ALL forest.cpp)
target_link_libraries(benchmark_forest PRIVATE fareflow_learn)
add_executable(benchmark_dbscan EXCLUDE_FROM_ALL dbscan.cpp)
target_link_libraries(benchmark_dbscan PRIVATE fareflow_learn)

# tools/simulate-cluster builds it with SimGrid. Built here, it times a real cluster's network under srun.
add_executable(benchmark_collectives EXCLUDE_FROM_ALL ../simgrid/driver.cpp)
target_link_libraries(benchmark_collectives PRIVATE fareflow_comm MPI::MPI_CXX fmt::fmt)
