name: download-artifact
description: Stands in for actions/download-artifact, with a folder.
inputs:
  pattern: {description: Which artifacts.}
  path: {description: Where to put them.}
  run-id: {description: Whose artifacts.}
  github-token: {description: Ignored.}
runs:
  using: composite
  steps:
    - shell: bash
      env: {PATTERN: "${{ inputs.pattern }}", FOLDER: "${{ inputs.path }}", RUN: "${{ inputs.run-id }}"}
      run: find "$STORE/artifacts/$RUN" -mindepth 1 -maxdepth 1 -name "$PATTERN" -exec cp -r {} "$FOLDER" ';'
