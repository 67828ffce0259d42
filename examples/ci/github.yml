# Copy to .github/workflows/mcheck.yml, and set the repository variable
# MCHECK_REPOSITORY to the git URL from which you get mcheck.
name: mcheck

on: [push, pull_request]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install mcheck
        env:
          MCHECK_REPOSITORY: ${{ vars.MCHECK_REPOSITORY }}
        run: |
          git clone --depth 1 "$MCHECK_REPOSITORY" "$RUNNER_TEMP/mcheck"
          go install -C "$RUNNER_TEMP/mcheck" ./cmd/mcheck
      - name: Check the models
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: mcheck gate --shard "$SHARD" --junit reports/junit.xml --traces reports/traces
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: mcheck-${{ matrix.shard }}
          path: reports
