"""Times fareflow beside other tools, on the same cores in the same run.

Each module here but `frame` and `table` is a benchmark, and `tools/benchmark NAME` finds it by its name. It
has a docstring, `add_arguments(parser)` for its own options, and `run(bench, options)`. The other tools'
scripts are in `peers/`.
"""
