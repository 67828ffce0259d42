# Copy to .github/workflows/mcheck.yml, and fill in the two values under env.
# They stand here because a fork's pull request cannot read a repository's variables.
name: mcheck

on: [push, pull_request]

permissions:
  contents: read

env:
  MCHECK_REPOSITORY: https://example.com/mcheck.git # where you get mcheck
  MCHECK_COMMIT: fill-in # a commit's full hash, or a tag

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
        run: |
          git clone "$MCHECK_REPOSITORY" "$RUNNER_TEMP/mcheck"
          git -C "$RUNNER_TEMP/mcheck" checkout --detach "$MCHECK_COMMIT"
          go install -C "$RUNNER_TEMP/mcheck" ./cmd/mcheck
      - name: Check the models
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: mcheck gate --shard "$SHARD" --junit reports/junit.xml --traces reports/traces
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: mcheck-${{ matrix.shard }}
          path: reports
