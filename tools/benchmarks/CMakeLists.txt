# Times one learner alone, for the benchmarks `learners`, `dbscan` and `forest`.
add_executable(benchmark_learners EXCLUDE_FROM_ALL learners.cpp)
target_link_libraries(benchmark_learners PRIVATE fareflow_learn)

# tools/simulate-cluster builds it with SimGrid. Built here, it times a real cluster's network under srun.
add_executable(benchmark_collectives EXCLUDE_FROM_ALL ../simgrid/driver.cpp)
target_link_libraries(benchmark_collectives PRIVATE fareflow_comm MPI::MPI_CXX fmt::fmt)
