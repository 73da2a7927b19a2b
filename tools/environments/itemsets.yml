# The peers of tools/benchmarks/itemsets. pyfim is built for no later Python.
channels: [conda-forge]
dependencies:
  - python=3.11
  - mlxtend
  - pandas
  - pyfim
