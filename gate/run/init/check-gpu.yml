  check-gpu:
    # A fork's code runs here only when a maintainer adds the perfgate-gpu label, and only as it is
    # at that moment. A fork can edit this file, so also make Actions ask for approval of all outside
    # contributors' runs, in the repository's settings.
    if: >-
      github.event_name != 'pull_request' ||
      github.event.pull_request.head.repo.id == github.event.pull_request.base.repo.id ||
      (github.event.action == 'labeled' && github.event.label.name == 'perfgate-gpu')
    runs-on: ${{ vars.PERFGATE_GPU_RUNNER || 'gpu' }}
    concurrency: {group: "perfgate-gpu-${{ github.ref }}", cancel-in-progress: true}
    outputs: {verdict: "${{ steps.gate.outputs.verdict }}"}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false@SUBMODULES@}
      - id: gate
        uses: @ACTION@
        with:
          command: check --post@GPU_SUITES@
          key: gpu

  # Puts the chart on the baseline branch and into the comment. A job of its own, so that no build
  # runs beside a token that can push.
  chart-gpu:
    needs: check-gpu
    if: >-
      !cancelled() && needs.check-gpu.outputs.verdict == 'fail' && github.event_name == 'pull_request' &&
      github.event.pull_request.head.repo.id == github.event.pull_request.base.repo.id &&
      github.actor != 'dependabot[bot]'
    runs-on: ubuntu-24.04
    permissions: {contents: write, pull-requests: write, statuses: write}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: @ACTION@
        with: {command: post, collect: true, key: gpu}
