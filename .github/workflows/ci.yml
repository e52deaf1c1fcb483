name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      actions: read
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo fmt --check
      - run: cargo clippy --all-targets --locked -- -D warnings
      - run: cargo install cargo-nextest --locked
      - run: cargo nextest run --locked
      # debrief reports on its own tests, through each of its two actions.
      - uses: ./
        if: ${{ !cancelled() && runner.os == 'Linux' }}
      - uses: ./native
        if: ${{ !cancelled() && runner.os != 'Linux' }}
