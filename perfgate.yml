build: make -C kernels -j"$(nproc)"
budget: 4m

suites:
  cpu:
    run: kernels/build/bench
    sources: ["kernels/*/*.bench.c", kernels/support/**]
    paths: [kernels/**, perfgate.yml]

smoke:
  - "cpu/sgemm/*/impl=perfgate"
  - "cpu/add/*"
  - "cpu/multiply/*"

rules:
  - match: "cpu/*"
    threshold: 3%
  - match: "cpu/*gemm*"
    threshold: noise
  # The libraries are here for comparison: no commit of this project changes them.
  - match: "cpu/libc_*"
    gate: false
  - match: "cpu/sgemm/*"
    gate: false
  - match: "cpu/sgemm/*/impl=perfgate"
    threshold: noise
    gate: true

baseline:
  branch: perfgate-baselines
