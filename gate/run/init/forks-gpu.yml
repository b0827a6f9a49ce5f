      - uses: @ACTION@
        if: ${{ !cancelled() }}
        with: {command: post, collect: true, key: gpu}
