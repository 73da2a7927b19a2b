# Python, for the pipeline tests, their independent implementations, and the benchmarks' peers.
channels: [conda-forge]
dependencies:
  - python=3.12
  - fastcluster
  - h5py
  - lightgbm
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
  - scikit-fuzzy
  - scikit-learn
  - scipy
  - selenium
