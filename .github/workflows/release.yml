# A tag such as v1.2.3 makes a draft release. A manual run only builds.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/run

  build:
    strategy:
      matrix:
        include:
          # The oldest supported system, since the program needs its glibc or a later one.
          - { name: cross, os: ubuntu-22.04, parts: linux windows headless }
          - { name: macos, os: macos-15, parts: macos }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - run: make dist
        env:
          DIST: ${{ matrix.parts }}
      - name: Serve a demo call from the macOS app
        if: matrix.name == 'macos'
        run: |
          ditto -x -k dist/*.zip "$RUNNER_TEMP"
          "$RUNNER_TEMP/backlog-mcp.app/Contents/MacOS/backlog-mcp" call --demo get_issue '{"issue":"APP-3"}'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/backlog-mcp*
          if-no-files-found: error

  windows:
    needs: build
    runs-on: windows-2025
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: cross
      - name: Serve a demo call from the Windows zip
        shell: bash
        run: |
          unzip -q backlog-mcp_*_windows_amd64.zip
          ./backlog-mcp_*_windows_amd64/backlog-mcp-cli.exe call --demo get_issue '{"issue":"APP-3"}'

  publish:
    if: github.ref_type == 'tag'
    needs: [test, build, windows]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum backlog-mcp* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes backlog-mcp* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
