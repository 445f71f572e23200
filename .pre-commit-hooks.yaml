# One process a batch: cl-lint reads each header once, and starts workers itself when that pays.
- id: cl-lint
  name: cl-lint
  description: Check the preprocessor guards of OpenCL kernels in every configuration.
  entry: cl-lint check
  language: python
  files: '\.(cl|clh|opencl)$'
  require_serial: true

- id: cl-lint-fix
  name: cl-lint --fix
  description: Check OpenCL kernels, and apply the fixes that keep their meaning.
  entry: cl-lint check --fix
  language: python
  files: '\.(cl|clh|opencl)$'
  require_serial: true
