fareflow_folder(metro PUBLIC fareflow_core fareflow_learn fareflow_network)

# Their loops over all stations run for every missing tap, and -O2 leaves them unvectorised.
set_source_files_properties(trips/clues.cpp trips/crowd.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
