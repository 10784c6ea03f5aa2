# Copy this to .github/workflows/theorycheck.yml in your data repository, and set SOURCE.
name: theorycheck

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # The git address of theorycheck, and the tag to install from it.
  SOURCE: https://github.com/OWNER/theorycheck
  VERSION: v0.1.0

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/theorycheck
          key: theorycheck-${{ runner.os }}-${{ env.VERSION }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: rustup update stable && cargo install --locked --git "$SOURCE" --tag "$VERSION" theorycheck

      - name: Grade the readings
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          base=()
          # The commit that first brings in validate.toml has no base to compare with.
          if git cat-file -e "$BASE:validate.toml" 2>/dev/null; then
            git worktree add --detach "$RUNNER_TEMP/base" "$BASE"
            base=(--base "$RUNNER_TEMP/base")
          fi
          theorycheck check "${base[@]}" \
            --report github=- \
            --report "markdown=$GITHUB_STEP_SUMMARY" \
            --report "html=$RUNNER_TEMP/page/index.html"

      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/page

  # Needs Settings > Pages > Source set to "GitHub Actions".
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
        uses: actions/deploy-pages@v4
