# Everything needed to build and run fareflow. tools/env installs it, without root.
channels: [conda-forge]
dependencies:
  - cxx-compiler
  - gxx=15.3
  - cmake
  - ninja
  - ccache
  - mold
  # OpenMPI 5 starts ten times slower, and under a plain srun runs N one-rank jobs.
  - openmpi=4.1.6
  - hdf5=1.14.3=mpi_openmpi*
  # osmium-tool is built for this Boost.
  - libboost-devel=1.88
  - eigen=5.0
  - yaml-cpp=0.8
  - gtest=1.18
  - libparquet=25
  - cli11=2.7
  - fmt
  - xxhash
  - nlohmann_json
  - libiconv
  - libutf8proc
  - libarchive
  - simdjson
  - nanoflann
  - osmium-tool
  - libsodium
  - isa-l
