  refresh:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      # Install what your build needs here.
      - uses: @ACTION@
        with:
          command: baseline refresh --post --deadline 2h@CPU_SUITES@
