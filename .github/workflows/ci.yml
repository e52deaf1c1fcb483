name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

jobs:
  test:
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo fmt --check && cargo clippy --all-targets --locked -- -D warnings
      - run: cargo install cargo-nextest --locked
      - run: cargo nextest run --locked
      - uses: ./
        if: ${{ !cancelled() }}

  portable:
    strategy:
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo run --locked -- examples/shop/reports/junit.xml --fail-on never --comment never
