fareflow_folder(simulate PUBLIC fareflow_core fareflow_network)
fareflow_embed(simulate src/simulate/rail/cities.txt)
