name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run format:check
      - run: npm run lint
      - run: npm run typecheck

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      # A failed download must fail the job, not hand the tests to code-server.
      SHADER_BITS_EDITOR: desktop
    defaults:
      run:
        # A space in the path, as in many home folders.
        working-directory: shader bits
    steps:
      - uses: actions/checkout@v4
        with:
          path: shader bits
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
          cache-dependency-path: shader bits/package-lock.json
      - name: Install micromamba, which gets glslang where there is no apt-get
        if: runner.os != 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm ci
      - if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum --server-args='-screen 0 1600x1200x24' npm test
      - if: runner.os != 'Linux'
        run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots-${{ matrix.os }}
          path: shader bits/out/screenshots
          if-no-files-found: ignore
