fareflow_folder(rail PUBLIC fareflow_core)
