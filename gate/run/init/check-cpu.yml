  check:
    runs-on: ubuntu-24.04
    concurrency: {group: "perfgate-${{ github.ref }}", cancel-in-progress: true}
    outputs: {verdict: "${{ steps.gate.outputs.verdict }}"}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false@SUBMODULES@}
      - id: gate
        uses: @ACTION@
        with:
          command: check --post@CPU_SUITES@
          packages: "@PACKAGES@" # what the build needs from apt

  # Puts the chart on the baseline branch and into the comment. A job of its own, so that no build
  # runs beside a token that can push.
  chart:
    needs: check
    if: >-
      !cancelled() && needs.check.outputs.verdict == 'fail' && github.event_name == 'pull_request' &&
      github.event.pull_request.head.repo.id == github.event.pull_request.base.repo.id &&
      github.actor != 'dependabot[bot]'
    runs-on: ubuntu-24.04
    permissions: {contents: write, pull-requests: write, statuses: write}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: @ACTION@
        with: {command: post, collect: true}
