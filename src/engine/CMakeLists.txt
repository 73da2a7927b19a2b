fareflow_folder(engine PUBLIC fareflow_input fareflow_store PRIVATE fareflow_comm yaml-cpp::yaml-cpp)
