fareflow_folder(store PUBLIC fareflow_core PRIVATE fareflow_comm HDF5::HDF5 MPI::MPI_CXX nlohmann_json::nlohmann_json)
