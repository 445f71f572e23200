"""Two revisions side by side: what a change alters, and what is new in it.

`history` chooses the bases, `revision` reads the change from git, and `touched` finds the programs that it
bears on. `checker` keeps each program's new findings, `accounting` explains the lines that none compiled, and
`merges` joins the reports of several bases. `kernels` says in which builds a program differs.
"""
