# Copy this to .github/workflows/theorycheck.yml in your data repository.
name: theorycheck

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      # OWNER is the account that hosts theorycheck, and TAG one of its releases.
      - uses: OWNER/theorycheck@TAG
        with:
          page: ${{ runner.temp }}/page/index.html

      # The rest only publishes the page. It needs Settings > Pages > Source set to "GitHub Actions".
      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/page

  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
