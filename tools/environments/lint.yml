# What tools/lint runs.
channels: [conda-forge]
dependencies:
  - clang=22.1.0
  - clang-tools=22.1.0
  - biome=2.4
  - shellcheck
  - ruff
