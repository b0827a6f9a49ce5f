  check:
    runs-on: ubuntu-24.04
    concurrency: {group: "perfgate-${{ github.ref }}", cancel-in-progress: true}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false@SUBMODULES@}
      - uses: @ACTION@
        with:
          command: check --post@CPU_SUITES@
          packages: "@PACKAGES@" # what the build needs from apt
