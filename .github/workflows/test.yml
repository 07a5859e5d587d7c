name: Test

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The linters and every test, the window's included.
  linux:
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
      - run: make check-workflows

  race:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      # Frozen samples and generated docs are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Test with the race detector
        if: runner.os == 'Linux'
        run: make race
      # The end-to-end tests need Linux's private keychain and trust the demo's certificate through SSL_CERT_FILE.
      - name: Test with the race detector, but for the end-to-end tests
        if: runner.os != 'Linux'
        run: go list -tags headless ./... | grep -v -e /e2e -e /bench | xargs go test -race -tags headless -timeout 40m
      - name: Build the desktop program and serve a demo call
        if: runner.os != 'Linux'
        run: |
          go build -o "$RUNNER_TEMP/backlog-mcp.exe" .
          "$RUNNER_TEMP/backlog-mcp.exe" call --demo get_issue '{"issue":"APP-3"}'

  wine:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make check-windows

  vulnerabilities:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make check-vulnerabilities
