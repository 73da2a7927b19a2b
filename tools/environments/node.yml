# Its npm fetches the report's chart library, once.
channels: [conda-forge]
dependencies:
  - nodejs=22
