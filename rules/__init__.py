"""One module a rule. Its file name is the rule's name, and its docstring is the rule's manual page."""
