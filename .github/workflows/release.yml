name: release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: theorycheck${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable && rustup target add "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - run: tar -czf "theorycheck-$TARGET.tar.gz" -C "target/$TARGET/release" "$BINARY"
      - run: pipx run maturin build --release --locked --target "$TARGET" --out .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            theorycheck-*.tar.gz
            theorycheck-*.whl

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum theorycheck-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" theorycheck-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
