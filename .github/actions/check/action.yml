name: selcheck
description: Checks LLVM IR rewrites, and marks the wrong ones on their lines. Runs on Debian.
inputs:
  arguments:
    description: The arguments of selcheck, one to a line.
    required: true
  report:
    description: Where the JSON report is written.
    default: selcheck.json
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/../../../scripts/install-packages" build'
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        sum=$({ find configure.ac Makefile.am include src -type f -print0 | sort -z | xargs -0 cat
          dpkg-query --show llvm-22-dev libz3-dev libc6; } | sha256sum)
        echo "sum=${sum%% *}" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ~/.cache/selcheck-build/selcheck
        key: selcheck-${{ runner.arch }}-${{ steps.sources.outputs.sum }}
    - shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        REPORT: ${{ inputs.report }}
      run: |
        scripts=$GITHUB_ACTION_PATH/../../../scripts
        export BUILD_DIR=~/.cache/selcheck-build
        [[ -x $BUILD_DIR/selcheck ]] || "$scripts/build"
        PATH=$BUILD_DIR:$PATH "$scripts/github-step"
