"""Two revisions side by side: what a change alters, and what is new in it.

`revision` reads the change from git, and `touched` finds the programs that it bears on. `alteration`
compares one program's two revisions, and `kernels` puts the result into words. `checker` keeps the findings
that are new, with those that only a comparison can prove: `broken_builds`, and the modules `lost` and `new`
of `analysis/names`.
"""
