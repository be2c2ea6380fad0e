name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm

      # Ubuntu lets only known programs set up Chromium's sandbox.
      - if: runner.os == 'Linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update
          sudo apt-get install -y xvfb fonts-dejavu-core libgtk-3-0t64 libnss3 libasound2t64 libgbm1

      # On Windows this includes e2e/windows.spec.ts, which tails a file held open with FileShare.ReadWrite.
      - run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ runner.os }}
          path: test-results

      - if: ${{ !cancelled() }}
        run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: tooltrail-${{ runner.os }}
          path: dist/Tooltrail-*
          if-no-files-found: error
