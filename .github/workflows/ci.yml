name: ci

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  ci:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, ubuntu-24.04]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: mamba-org/setup-micromamba@v2 # for actionlint
      - run: .ci/run
