# Publishes the site. In the repository's settings, set the source of Pages to GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      # Trunk takes minutes to compile, and xtask names its version.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/partiscope
            ~/.cache/trunk
          key: tools-${{ runner.os }}-${{ hashFiles('xtask/src/toolchain.rs') }}
      - run: cargo xtask dist
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
