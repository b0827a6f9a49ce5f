# Finds the commits that made the kernels slower, and opens an issue for each.
name: perfgate bisect

on:
  workflow_dispatch:
    inputs:
      good: {description: A commit that was fast, required: true}
      bad: {description: A commit that is slow, required: true, default: HEAD}
      filter: {description: The cases to search, required: true, default: "*"}

permissions:
  contents: read
  issues: write

jobs:
  bisect:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: ./
        with:
          command: >-
            bisect --post --deadline 5h --filter '${{ inputs.filter }}'
            '${{ inputs.good }}' '${{ inputs.bad }}'
