fareflow_folder(metro PUBLIC fareflow_core)
