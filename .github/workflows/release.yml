# On a tag such as v1.2.0: attaches the extension's zip to a release, and publishes it with its index on GitHub Pages.
# An older version, or one such as v1.2.0-rc1, leaves the index as it is.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  pages: write
  id-token: write

concurrency: release

jobs:
  release:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python scripts/build_extension.py
      - id: release
        run: scripts/publish_release.sh "$GITHUB_REF_NAME" >> "$GITHUB_OUTPUT"
        env:
          GH_TOKEN: ${{ github.token }}
      # A run's attempts share its artifacts, and Pages refuses two of one name.
      - if: steps.release.outputs.newest == 'true'
        uses: actions/upload-pages-artifact@v3
        with:
          name: pages-${{ github.run_attempt }}
          path: dist
      - if: steps.release.outputs.newest == 'true'
        uses: actions/deploy-pages@v4
        with:
          artifact_name: pages-${{ github.run_attempt }}
