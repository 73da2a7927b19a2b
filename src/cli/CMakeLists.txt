fareflow_folder(cli PUBLIC fareflow_comm fareflow_output fareflow_simulate fareflow_stages)
fareflow_embed(cli src/cli/completion/fareflow.bash)
fareflow_embed(cli src/cli/completion/fareflow.zsh)

add_executable(fareflow main.cpp)
find_program(OSMIUM_EXECUTABLE osmium)
get_filename_component(osmium_folder "${OSMIUM_EXECUTABLE}" DIRECTORY) # empty if there is none
target_compile_definitions(fareflow PRIVATE FAREFLOW_VERSION="${PROJECT_VERSION}"
                           FAREFLOW_OSMIUM_FOLDER="${osmium_folder}")
target_link_libraries(fareflow PRIVATE fareflow_cli CLI11::CLI11)
