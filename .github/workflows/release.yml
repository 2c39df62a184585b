name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, because a binary needs the glibc that it was built with.
          - { runner: ubuntu-22.04, platform: linux-x64, program: agent-notes }
          - { runner: macos-15, platform: darwin-arm64, program: agent-notes }
          - { runner: windows-2022, platform: win32-x64, program: agent-notes.exe }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: ${{ matrix.program }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the binary and the wheel
        run: pipx run maturin build --profile dist --out dist
      - name: Try the wheel
        run: |
          pipx run --spec dist/*.whl agent-notes --version | grep -Fw "agent-notes ${GITHUB_REF_NAME#v}"
          pipx run --spec dist/*.whl agent-notes check tests/example
      - name: Pack the binary
        run: tar -czf "dist/agent-notes-$PLATFORM.tar.gz" LICENSE -C target/dist "$PROGRAM"
      - name: Pack the extension
        working-directory: editors/vscode
        run: |
          npm ci
          npm run package
          mv agent-notes.vsix "../../dist/agent-notes-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
