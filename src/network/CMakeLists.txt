fareflow_folder(network PUBLIC fareflow_core)
