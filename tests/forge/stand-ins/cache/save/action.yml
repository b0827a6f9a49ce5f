name: cache/save
description: Stands in for actions/cache/save, with a folder.
inputs:
  path: {description: What to save.}
  key: {description: Its key.}
runs:
  using: composite
  steps:
    - shell: bash
      env: {KEY: "${{ inputs.key }}", FOLDER: "${{ inputs.path }}"}
      run: tar --posix -cf "$STORE/caches/$KEY" -C "$FOLDER" .
