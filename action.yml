name: cl-lint
description: Check the preprocessor guards of OpenCL kernels, and annotate the findings.
branding:
  icon: check-square
  color: blue

inputs:
  path:
    description: Files or folders to check, one a line.
    default: "."
  args:
    description: More flags for `cl-lint check`, quoted as in a shell. No shell expands or runs them, and paths keep their backslashes.
    default: ""
  fail-on:
    description: The least severity that fails the step (warning, error or never).
    default: warning
  compile:
    description: Also put every branch through the runner's clang (true or false).
    default: "false"
  since:
    description: Report only what is new, and list the altered kernels in the job summary. Give `auto` for the base of this push or pull request, or else a commit or branch. Needs the history.
    default: ""

runs:
  using: composite
  steps:
    # Inputs travel in the environment, so that they are never part of a script's text.
    - name: Install cl-lint
      shell: bash
      run: |
        python="$(command -v python3 || command -v python)"
        "$python" -I -m venv "$RUNNER_TEMP/cl-lint"
        bin="$RUNNER_TEMP/cl-lint/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/cl-lint/Scripts"
        "$bin/python" -I -m pip install --quiet --prefer-binary --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - name: Run cl-lint
      shell: bash
      env:
        CL_LINT_PATH: ${{ inputs.path }}
        CL_LINT_ARGS: ${{ inputs.args }}
        CL_LINT_FAIL_ON: ${{ inputs.fail-on }}
        CL_LINT_SINCE: ${{ inputs.since }}
        CL_LINT_COMPILE: ${{ inputs.compile }}
      run: |
        bin="$RUNNER_TEMP/cl-lint/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/cl-lint/Scripts"
        "$bin/python" -I -X utf8 -m cl_lint.cli.action
