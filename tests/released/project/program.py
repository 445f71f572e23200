"""A program written against the released API."""

import json

from cl_lint import ClLintError, Options, api, lint_paths, lint_text
from cl_lint.finding import Finding, Report, Rewrite

report = lint_paths(["kernels"], Options(defines=["FAST=1"], permute=["MODE=0,1"]), baseline=None, jobs=1)
fresh = lint_text("#if V == 1\n#if L != 0 || L != 1\n#endif\n#endif X\n", "kernels/new.cl")
rewrite = api.fixed_bytes(b"#if A\r\n#endif A\r\n")
try:
    lint_paths("kernels", Options(select=["no-such-rule"]))
except ClLintError:
    refused = True
output = {
    "types": [
        isinstance(report, Report),
        isinstance(fresh.findings[0], Finding),
        isinstance(rewrite, Rewrite),
    ],
    "counts": [len(report), report.baselined, report.guards, report.files],
    "findings": [[f.rule, f.severity, f.path, f.line, f.column, f.witness, f.fix.safe] for f in fresh],
    "fixed": [rewrite.after.decode(), rewrite.fixes, api.plan_fixes(report)],
    "refused": refused,
}
print(json.dumps(output, indent=1))
