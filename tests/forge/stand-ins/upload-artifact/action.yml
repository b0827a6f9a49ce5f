name: upload-artifact
description: Stands in for actions/upload-artifact, with a folder.
inputs:
  name: {description: The artifact's name.}
  path: {description: What to upload.}
  overwrite: {description: Ignored.}
runs:
  using: composite
  steps:
    - shell: bash
      env: {NAME: "${{ inputs.name }}", FOLDER: "${{ inputs.path }}"}
      run: mkdir -p "$STORE/artifacts/$GITHUB_RUN_ID" && cp -rT "$FOLDER" "$STORE/artifacts/$GITHUB_RUN_ID/$NAME"
