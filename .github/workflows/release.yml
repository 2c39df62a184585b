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
          # Zig links against an older glibc than the runner's, so that the binary runs on older systems.
          - { runner: ubuntu-24.04, platform: linux-x64, program: agent-notes, options: --zig --compatibility manylinux_2_28 }
          - { runner: macos-15, platform: darwin-arm64, program: agent-notes }
          - { runner: windows-2025, platform: win32-x64, program: agent-notes.exe }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: ${{ matrix.program }}
      OPTIONS: ${{ matrix.options }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the binary and the wheel
        run: |
          read -ra options <<<"$OPTIONS"
          pip install 'maturin[zig]'
          maturin build --profile dist --out dist ${options[@]+"${options[@]}"}
          unzip -j dist/*.whl "*/scripts/$PROGRAM" -d program
      - name: Try the wheel
        run: |
          pipx run --spec dist/*.whl agent-notes --version | grep -Fw "agent-notes ${GITHUB_REF_NAME#v}"
          pipx run --spec dist/*.whl agent-notes check tests/example
      - name: Pack the binary
        run: tar -czf "dist/agent-notes-$PLATFORM.tar.gz" LICENSE -C program "$PROGRAM"
      - name: Pack the extension
        working-directory: editors/vscode
        run: |
          npm ci
          AGENT_NOTES_BIN="../../program/$PROGRAM" npm run package
          mv agent-notes.vsix "../../dist/agent-notes-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v6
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
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
