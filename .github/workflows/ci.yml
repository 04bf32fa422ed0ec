name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's Chromium, as root.
    container: python:3.15
    timeout-minutes: 45
    env:
      HF_HOME: /tmp/huggingface
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Let git read a checkout that the runner's user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: actions/cache@v6
        with:
          path: ${{ env.HF_HOME }}
          key: models-${{ hashFiles('test/**/*.ts') }}
          restore-keys: models-
      - run: .ci/run
      - name: Keep the editor's screenshots
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: screenshots
          path: test-results
          if-no-files-found: ignore
