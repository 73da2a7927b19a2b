# Python, for the pipeline tests, their independent implementations, and the benchmarks' peers.
channels: [conda-forge]
dependencies:
  - python=3.12
  - h5py
  - matplotlib-base
  - mlxtend
  - mypy
  - networkx
  - openpyxl
  - pandas
  - polars
  - pyarrow
  - pytables
  - pytest
  - pytest-xdist
  - python-duckdb
  - scikit-learn
  - scipy
  - selenium
