  refresh:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false@SUBMODULES@}
      - uses: @ACTION@
        with:
          command: baseline refresh --post --deadline 2h@CPU_SUITES@
          packages: "@PACKAGES@" # what the build needs from apt
