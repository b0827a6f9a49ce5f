# Gates every pull request, and the merge queue.
name: perfgate

on:
  pull_request:
    # A label can accept a regression, so labels run the gate again.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  pull-requests: write # the comment
  statuses: write

jobs:
