# This has been checked with actionlint, and has never been run. docs/platforms.md says what it needs.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  archives:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runner, since the binary needs a glibc as new as its builder's.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, name: x86_64-linux }
          # Without the flag, users would need Microsoft's C runtime installed.
          - { os: windows-latest, target: x86_64-pc-windows-msvc, name: x86_64-windows, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin, name: aarch64-macos }
          - { os: macos-latest, target: x86_64-apple-darwin, name: x86_64-macos }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    env:
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - run: cargo fetch --locked
      - run: git rm -rq docs/images
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: crabbot
          target: ${{ matrix.target }}
          profile: compact
          archive: $bin-$tag-${{ matrix.name }}
          include: README.md,LICENSE-APACHE,LICENSE-MIT,docs,examples
          leading-dir: true
          checksum: sha256
          token: ${{ github.token }}

  site:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.published.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - run: scripts/web
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/web
      - id: published
        uses: actions/deploy-pages@v4
