# One process a batch: cl-lint reads each header once, and starts workers itself when that pays.
# `files` takes all that may be a kernel, a header, settings or builds; --hook drops what no kernel needs.
# They always run, since pre-commit passes no name for a header that is deleted.
- id: cl-lint-changes
  name: cl-lint --since
  description: Stop a change that breaks a build of an OpenCL kernel. Old findings are left alone.
  entry: cl-lint check --since HEAD --hook cl-lint-changes
  language: python
  pass_filenames: false
  verbose: true  # or pre-commit hides what a pass has covered
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: cl-lint
  name: cl-lint
  description: Check OpenCL kernels in every configuration.
  entry: cl-lint check --includers --hook cl-lint
  language: python
  files: '\.(cl|clh|opencl|ocl|clcpp|c|cc|cpp|cxx|cu|hip|h|hh|hpp|hxx|cuh|inc|inl|py|rs|toml|txt|json|jsonl)$'
  require_serial: true
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: cl-lint-fix
  name: cl-lint --fix
  description: Check OpenCL kernels, and apply the fixes that keep their meaning.
  entry: cl-lint check --fix --includers --hook cl-lint-fix
  language: python
  files: '\.(cl|clh|opencl|ocl|clcpp|c|cc|cpp|cxx|cu|hip|h|hh|hpp|hxx|cuh|inc|inl|py|rs|toml|txt|json|jsonl)$'
  require_serial: true
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: cl-lint-compile
  name: cl-lint --compile
  description: Check OpenCL kernels, and put every branch through the system's clang.
  entry: cl-lint check --compile --includers --hook cl-lint-compile
  language: python
  files: '\.(cl|clh|opencl|ocl|clcpp|c|cc|cpp|cxx|cu|hip|h|hh|hpp|hxx|cuh|inc|inl|py|rs|toml|txt|json|jsonl)$'
  require_serial: true
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
