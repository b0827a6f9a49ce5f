      - uses: @ACTION@
        with: {command: post, collect: true}
