name: release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  test:
    uses: ./.github/workflows/test.yml
    permissions:
      contents: read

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
      # On Linux this builds in a container with glibc 2.17, and fails if the binary needs a newer one.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          rust-toolchain: stable
          args: --release --locked --out dist
      # The archive holds the wheel's own binary, so that one trial covers both.
      - name: Pack the binary
        run: |
          unzip -j dist/theorycheck-*.whl "*/scripts/$BINARY" -d unpacked
          chmod +x "unpacked/$BINARY"
          tar -czf "dist/theorycheck-$TARGET.tar.gz" -C unpacked "$BINARY"
      - name: Use it on Debian 11 and Ubuntu 20.04
        if: runner.os == 'Linux'
        run: |
          for image in debian:11 ubuntu:20.04; do
            docker run --rm --volume "$PWD:/release:ro" "$image" bash /release/.ci/smoke /release/unpacked/theorycheck
          done
      # The runner has the Visual C++ runtime and a clean Windows does not, so starting here is not enough.
      - name: Check that it names no DLL of the C runtime
        if: runner.os == 'Windows'
        run: |
          grep -aqi 'kernel32\.dll' "unpacked/$BINARY"
          if grep -aoiE '(vcruntime|msvcp|api-ms-win-crt)[a-z0-9_-]*\.dll' "unpacked/$BINARY"; then exit 1; fi
      - name: Use it on this runner
        if: matrix.target != 'x86_64-apple-darwin'
        run: bash .ci/smoke "$PWD/unpacked/$BINARY"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  workbench:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      # The runner's own Rust may be older than the project needs.
      - run: rustup update stable --no-self-update
      - run: workbench/build
      - uses: actions/upload-artifact@v7
        with:
          name: workbench
          path: target/workbench/theorycheck.html
          if-no-files-found: error

  publish:
    needs: [test, build, workbench]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum theorycheck-* theorycheck.html > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" theorycheck-* theorycheck.html SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
