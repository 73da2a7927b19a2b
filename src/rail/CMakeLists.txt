fareflow_folder(rail PUBLIC fareflow_core fareflow_learn)
