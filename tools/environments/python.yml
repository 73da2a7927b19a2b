# Python, for the pipeline tests, their independent implementations, and the benchmarks' peers.
channels: [conda-forge]
dependencies:
  - python=3.12
  - h5py
  - mlxtend
  - mypy
  - networkx
  - openpyxl
  - polars
  - pyarrow
  - pytest
  - pytest-xdist
  - python-duckdb
  - scikit-learn
  - scipy
