name: warplab
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install warplab
        run: WARPLAB_PREFIX="$RUNNER_TEMP/warplab" sh .github/warplab/install.sh
      - name: Grade @LAB@
        run: WARPLAB_PREFIX="$RUNNER_TEMP/warplab" sh .github/warplab/grade.sh github . --results result.json
      - uses: actions/upload-artifact@v4
        with:
          name: result
          path: result.json
