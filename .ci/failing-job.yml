# The job that `rehearse` runs under act. REPORTS holds what the example's tests write.
on: push
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: cp -r "$REPORTS" reports && false
      - id: tests
        uses: Owner/debrief/native@v0
        if: ${{ !cancelled() }}
        with:
          min-coverage: 80
      - id: coverage
        uses: Owner/debrief/native@v0
        if: ${{ !cancelled() }}
        with:
          reports: reports/lcov.info
          output: second-results
          key: second
      - if: ${{ !cancelled() }}
        run: |
          missed=$(jq '[.gates[] | select(.passed | not)] | length' ${{ steps.tests.outputs.results-file }})
          echo "outputs: ${{ steps.tests.outputs.status }}, ${{ steps.tests.outputs.failed }} failed, $missed missed gate"
          echo "with no failed test: ${{ steps.coverage.outputs.status }}"
