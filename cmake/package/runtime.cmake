# Runs at installation, on the installed `program`.

# Conda's compiler puts its own libraries first in the search path. Those beside the program must win.
file(READ_ELF "${program}" RPATH folders)
if(folders)
  list(REMOVE_ITEM folders "$ORIGIN/../lib")
  list(JOIN folders ":" folders)
  file(RPATH_SET FILE "${program}" NEW_RPATH "$ORIGIN/../lib:${folders}")
endif()

# Writes the file `runtime`: a conda environment of the packages in `conda_prefix` that hold the libraries which
# `program` links and the programs which it needs. Their builds are pinned, as C++ libraries change their ABI.
execute_process(COMMAND "${objdump}" -p "${program}" OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "NEEDED +[^\n]+" wanted "${headers}")
list(TRANSFORM wanted REPLACE "NEEDED +" "lib/")
list(APPEND wanted bin/mpirun bin/osmium)

set(text "# What this build of fareflow needs to run.\nchannels: [conda-forge]\ndependencies:\n  - tzdata\n")
file(GLOB records "${conda_prefix}/conda-meta/*.json")
foreach(record IN LISTS records)
  file(READ "${record}" json)
  foreach(path IN LISTS wanted)
    string(FIND "${json}" "\"${path}\"" at)
    if(at GREATER -1)
      string(REGEX REPLACE ".*/([^/]+)-([^-]+)-([^-]+)\\.json$" "  - \\1=\\2=\\3\n" line "${record}")
      string(APPEND text "${line}")
      break()
    endif()
  endforeach()
endforeach()
file(WRITE "${runtime}" "${text}")
