# Fails a pull request that makes your model more brittle. Copy it to .github/workflows/, and change
# FLIPWORD_PACKAGE and data/test.csv. Commit flipword.json and what these two commands write:
#   flipword freeze data/test.csv
#   flipword check data/test.csv --baseline flipword.baseline.json --update
name: Flipword

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      # For code scanning. Only a private repository needs `actions`.
      security-events: write
      actions: read
    env:
      # A commit or tag of the repository that you get Flipword from, or the URL of a tarball from `npm pack`.
      FLIPWORD_PACKAGE: git+https://github.com/YOUR-ORGANISATION/flipword.git#YOUR-COMMIT
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26

      - name: Install Flipword
        run: npm install --global --install-links --allow-git=root --allow-remote=root "$FLIPWORD_PACKAGE"

      - name: Restore the models
        id: models
        uses: actions/cache/restore@v6
        with:
          path: &caches |
            ~/.cache/huggingface/hub
            ~/.cache/flipword
          key: flipword-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('**/flipword.json', '.github/workflows/flipword.yml') }}
          restore-keys: flipword-${{ runner.os }}-${{ runner.arch }}-
      - name: Download the models that are missing
        id: fetch
        run: flipword fetch
        env:
          # Only a private or gated model needs it.
          HF_TOKEN: ${{ secrets.HF_TOKEN }}

      # Each step from here on runs even if one before it failed.
      - name: Test the frozen variants and the saved cases
        run: flipword test --junit flipword-test.xml
      - name: Check the test set against the baseline
        if: &fetched ${{ !cancelled() && steps.fetch.outcome == 'success' }}
        run: flipword check data/test.csv --baseline flipword.baseline.json --sarif flipword.sarif
      - name: Write the report
        if: *fetched
        run: flipword report data/test.csv --sample 200 --out flipword-report.html

      - name: Show the findings in code scanning
        if: ${{ !cancelled() && hashFiles('flipword.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: flipword.sarif
          category: flipword
      - name: Keep the report
        if: *fetched
        uses: actions/upload-artifact@v7
        with:
          name: flipword
          path: |
            flipword-report.html
            flipword-test.xml
      - name: Save the models
        if: ${{ !cancelled() && steps.fetch.outcome == 'success' && steps.models.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v6
        with:
          path: *caches
          key: ${{ steps.models.outputs.cache-primary-key }}
