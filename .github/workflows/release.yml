# Releases the version in Cargo.toml, with no secret and no variable. See docs/releasing.md.
name: Release

on:
  workflow_dispatch:
    inputs:
      pypi:
        description: Also publish the wheels
        type: boolean
      npm:
        description: Also publish the npm packages
        type: boolean
      crate:
        description: Also publish the crate, for cargo-binstall
        type: boolean

concurrency: release

permissions: {}

jobs:
  build:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
          # For the image.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: endsWith(matrix.target, '-musl')
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: |
          rustup update --no-self-update stable
          rustup target add "$TARGET"
          rustup component add llvm-tools
          release/build "$TARGET"
          python release/notices.py "$TARGET" "binaries/notices-$TARGET.txt"
        shell: bash
        env:
          TARGET: ${{ matrix.target }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: binaries

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    outputs:
      tag: ${{ steps.publish.outputs.tag }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: true
      - uses: actions/download-artifact@v7
        with:
          path: binaries
          merge-multiple: true
      - run: pipx install wheel==0.45.1
      - run: python3 release/package.py "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" binaries dist
      - id: publish
        run: release/publish dist ghcr.io
        env:
          GH_TOKEN: ${{ github.token }}

  # The rest is by trusted publishing, from what was released.
  pypi:
    if: inputs.pypi
    needs: publish
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - run: gh release download "$TAG" --repo "$GITHUB_REPOSITORY" --pattern '*.whl' --dir dist
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ needs.publish.outputs.tag }}
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true

  npm:
    if: inputs.npm
    needs: publish
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - run: gh release download "$TAG" --pattern 'npm-*' --dir dist
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ needs.publish.outputs.tag }}
      - run: release/publish-npm dist

  crate:
    if: inputs.crate
    needs: publish
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ needs.publish.outputs.tag }}
          persist-credentials: false
      - id: login
        uses: rust-lang/crates-io-auth-action@v1
      - run: cargo publish --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.login.outputs.token }}
