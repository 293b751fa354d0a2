# A tag such as v0.2.0 makes a draft release, for a maintainer to read and publish.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal --target wasm32-unknown-unknown && rustup default 1.95
      - name: The tag must be the version
        run: '[[ "$(cargo pkgid fanfold-cli)" == *"@${GITHUB_REF_NAME#v}" ]]'
      - run: cargo xtask dist
      - run: |
          mkdir release
          cp dist/index.html release/fanfold.html
          cp dist/NOTICES.txt dist/NOTICES-command-line.txt LICENSE-MIT LICENSE-APACHE release/
          npm pack ./dist/npm --pack-destination release
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: release

  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-14, target: aarch64-apple-darwin }
          - { os: macos-14, target: x86_64-apple-darwin }
          - { os: windows-2022, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - run: cargo build --locked --release --package fanfold-cli --target "$TARGET"
      - name: Pack it
        run: |
          mkdir release
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "release/fanfold-$TARGET.zip" "./target/$TARGET/release/fanfold.exe"
          else
            tar -czf "release/fanfold-$TARGET.tar.gz" -C "target/$TARGET/release" fanfold
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release

  draft:
    needs: [page, binary]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- * > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
