# docs/install.md says what must be set up first.
name: Publish

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  smoke:
    uses: ./.github/workflows/smoke.yml

  # Builds with no right to publish. The jobs that have one build nothing.
  pack:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Name the repository, for npm's provenance and the Marketplace's links
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm pack
      - run: npm run package
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: |
            flipword-*.tgz
            flipword-*.vsix
          if-no-files-found: error

  release:
    needs: [ci, smoke, pack]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes flipword-*
        env:
          GH_TOKEN: ${{ github.token }}

  npm:
    needs: [ci, smoke, pack]
    runs-on: ubuntu-latest
    environment: publish
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm publish ./flipword-*.tgz

  marketplace:
    needs: [ci, smoke, pack]
    runs-on: ubuntu-latest
    environment: publish
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm run setup
      - run: npx vsce publish --oidc --skip-duplicate --packagePath flipword-*.vsix
