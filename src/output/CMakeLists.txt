fareflow_folder(output PUBLIC fareflow_store)
