fareflow_folder(cli PUBLIC fareflow_comm fareflow_output fareflow_simulate fareflow_stages)
fareflow_embed(cli src/cli/completion/fareflow.bash)
fareflow_embed(cli src/cli/completion/fareflow.zsh)

add_executable(fareflow main.cpp)
target_compile_definitions(fareflow PRIVATE FAREFLOW_VERSION="${PROJECT_VERSION}")
target_link_libraries(fareflow PRIVATE fareflow_cli CLI11::CLI11)
