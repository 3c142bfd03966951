# UNTRIED: this workflow has never run. The bundle has been built and used on Linux only.
name: Bundle

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle runs on the Linux that built it and on later ones.
          - system: ubuntu-22.04
            program: dist/Guestlens/guestlens
          - system: windows-latest
            program: dist/Guestlens/guestlens.exe
          - system: macos-latest
            program: dist/Guestlens/Guestlens.app/Contents/MacOS/guestlens
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python run.py bundle
      - name: Crawl, analyse, export, import and report with the bundle
        env:
          PROGRAM: ${{ matrix.program }}
          GUESTLENS_WORKSPACE: ${{ runner.temp }}/demo
        run: |
          "$PROGRAM" demo --no-window
          "$PROGRAM" export reviews.csv
          "$PROGRAM" import reviews.csv --workspace "$RUNNER_TEMP/imported"
          "$PROGRAM" report report.pdf
      - uses: actions/upload-artifact@v4
        with:
          name: Guestlens-${{ runner.os }}
          path: dist/Guestlens-*
          compression-level: 0
          if-no-files-found: error
