  refresh-gpu:
    runs-on: ${{ vars.PERFGATE_GPU_RUNNER || 'gpu' }}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false@SUBMODULES@}
      - uses: @ACTION@
        with:
          command: baseline refresh --post --deadline 2h@GPU_SUITES@
          key: gpu
