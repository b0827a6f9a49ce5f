name: cache/restore
description: Stands in for actions/cache/restore, with a folder.
inputs:
  path: {description: What to restore.}
  key: {description: The exact key.}
  restore-keys: {description: Prefixes to fall back on.}
outputs:
  cache-hit: {description: Whether the key itself was found., value: "${{ steps.restore.outputs.hit }}"}
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
        PREFIXES: ${{ inputs.restore-keys }}
      run: |
        for prefix in "$KEY" $PREFIXES; do
          for archive in "$STORE/caches/$prefix"*; do
            [ -f "$archive" ] || continue
            mkdir -p "$FOLDER"
            tar -xf "$archive" -C "$FOLDER"
            echo "restored ${archive##*/}"
            if [ "$prefix" = "$KEY" ]; then echo hit=true >>"$GITHUB_OUTPUT"; fi
            exit 0
          done
        done
