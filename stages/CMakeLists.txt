fareflow_folder(stages PUBLIC fareflow_bus fareflow_engine fareflow_metro fareflow_rail PRIVATE yaml-cpp::yaml-cpp)
fareflow_embed(stages config/purposes.yaml)
