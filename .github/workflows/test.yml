name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The linters, and every test: native, in WebAssembly and in three browsers.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile default --target wasm32-unknown-unknown && rustup default 1.95
      - name: Install what the runner lacks
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends fonts-noto-cjk gnucobol libreoffice-calc webkit2gtk-driver xauth xvfb
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

  # The engine and the command line. The page is the same WebAssembly on every system.
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # GnuCOBOL referees the copybooks on Linux alone.
      - run: cargo test --locked -- --skip gnucobol
      - name: Convert a file
        run: |
          cargo run --locked --package fanfold-cli -- convert web/samples/register.txt -m web/samples/register.json -o items.csv
          cmp items.csv tests/browser/register-items.csv
