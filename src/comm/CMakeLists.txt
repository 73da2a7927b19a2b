fareflow_folder(comm PUBLIC fareflow_core PRIVATE MPI::MPI_CXX)
