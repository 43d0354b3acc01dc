name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0  # `bookkit check` holds the lock against its history
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run
        env:
          # The CPU build of PyTorch is a small download; the default one is several gigabytes.
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
