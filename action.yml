name: perfgate
description: Build, measure and judge a change against its base, and post the verdict.
branding: {icon: activity, color: blue}

inputs:
  command:
    description: What follows `perfgate`. Quotes group words; nothing is expanded.
    default: check --post
  key:
    description: Tells several gates apart, in comments, statuses, artifacts and caches.
    default: ""
  shard:
    description: This job's part of a matrix, as I/N.
    default: ""
  collect:
    description: >-
      `true` hands the command this key's artifacts: the shards to `report`, or under workflow_run
      the first run's result to `post`.
    default: "false"
  packages:
    description: Debian or Ubuntu packages that the build needs, parted by spaces.
    default: ""
  working-directory:
    description: Where to run.
    default: .
  cache:
    description: "`false` keeps nothing between jobs."
    default: "true"
  token:
    description: For posting, fetching and the baseline branch. Builds and benchmarks do not get it.
    default: ${{ github.token }}

outputs:
  verdict:
    description: pass, fail or inconclusive. Empty when there is no result.
    value: ${{ steps.run.outputs.verdict }}
  regressed:
    description: How many cases regressed.
    value: ${{ steps.run.outputs.regressed }}
  headline:
    description: The verdict in one sentence. It may hold a case's name, so use it through `env`.
    value: ${{ steps.run.outputs.headline }}
  report:
    description: The folder of the reports.
    value: ${{ steps.run.outputs.report }}
  exit-code:
    description: perfgate's exit code.
    value: ${{ steps.run.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Plan
      id: plan
      shell: bash
      env:
        PERFGATE_ACTION_COMMAND: ${{ inputs.command }}
        PERFGATE_ACTION_KEY: ${{ inputs.key }}
        PERFGATE_ACTION_SHARD: ${{ inputs.shard }}
        PERFGATE_ACTION_CACHE: ${{ inputs.cache }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.id }}
        BASE_REPOSITORY: ${{ github.event.pull_request.base.repo.id }}
      # `perfgate init` copies this file into a repository with the source packed beside it.
      run: |
        source=$GITHUB_ACTION_PATH
        if [ -f "$source/source.tar.gz" ]; then
          source=$(mktemp -d "$RUNNER_TEMP/perfgate-source.XXXXXX")
          tar -xzf "$GITHUB_ACTION_PATH/source.tar.gz" -C "$source"
        fi
        bash "$source/.github/action/plan.sh" "$source"

    - name: Restore perfgate
      id: tool
      if: steps.plan.outputs.restore == 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.plan.outputs.tool-key }}

    - name: Install perfgate
      shell: bash
      env:
        PERFGATE_ACTION_PACKAGES: ${{ inputs.packages }}
        SOURCE: ${{ steps.plan.outputs.source }}
        PREFIX: ${{ steps.plan.outputs.prefix }}
      run: bash "$SOURCE/.github/action/install.sh" "$SOURCE" "$PREFIX"

    - name: Keep perfgate
      if: steps.plan.outputs.save == 'true' && steps.tool.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.plan.outputs.tool-key }}

    - name: Restore builds
      if: steps.plan.outputs.restore == 'true' && steps.plan.outputs.builds == 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.plan.outputs.kept }}
        key: ${{ steps.plan.outputs.builds-key }}
        restore-keys: ${{ steps.plan.outputs.builds-fallbacks }}

    - name: Collect results
      if: inputs.collect == 'true'
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ steps.plan.outputs.wanted }}
        path: ${{ steps.plan.outputs.collected }}
        run-id: ${{ github.event.workflow_run.id || github.run_id }}
        github-token: ${{ github.event.workflow_run.id && inputs.token || '' }}

    - name: Run perfgate
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PERFGATE_ACTION_COMMAND: ${{ inputs.command }}
        PERFGATE_ACTION_KEY: ${{ inputs.key }}
        PERFGATE_ACTION_SHARD: ${{ inputs.shard }}
        PERFGATE_ACTION_COLLECTED: ${{ inputs.collect == 'true' && steps.plan.outputs.collected || '' }}
        PERFGATE_ACTION_SOURCE: ${{ steps.plan.outputs.source }}
        PERFGATE_ACTION_PREFIX: ${{ steps.plan.outputs.prefix }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: bash "$PERFGATE_ACTION_SOURCE/.github/action/run.sh" "$PERFGATE_ACTION_PREFIX"

    - name: Upload the reports
      if: ${{ !cancelled() && steps.run.outputs.report != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.plan.outputs.artifact }}
        path: ${{ steps.run.outputs.report }}
        overwrite: true

    - name: Keep builds
      if: >-
        !cancelled() && steps.run.outputs.exit-code != '' &&
        steps.plan.outputs.save == 'true' && steps.plan.outputs.builds == 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.kept }}
        key: ${{ steps.plan.outputs.builds-key }}
