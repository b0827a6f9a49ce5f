# Gates every pull request, and the merge queue.
name: perfgate

on:
  pull_request:
    # A label can accept a regression, so labels run the gate again.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:

permissions:
  contents: read # with write, the comment shows its chart from the baseline branch
  pull-requests: write # the comment
  statuses: write

jobs:
  check:
    runs-on: ubuntu-24.04
    concurrency: {group: "perfgate-${{ github.ref }}", cancel-in-progress: true}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: ./
        with:
          command: check --post
          packages: "" # what the build needs from apt
