# A fork's run cannot write, so this one posts for it. It reads the result as data, and must never
# check out or run the fork's code.
name: perfgate forks

on:
  workflow_run:
    workflows: [perfgate]
    types: [completed]

permissions:
  actions: read # the result
  contents: read
  pull-requests: write
  statuses: write

jobs:
  post:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion != 'cancelled' &&
      (github.event.workflow_run.head_repository.id != github.event.repository.id ||
      github.event.workflow_run.actor.login == 'dependabot[bot]')
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7 # the default branch
        with: {persist-credentials: false}
      - uses: ./
        with: {command: post, collect: true}
