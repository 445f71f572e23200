"""`#if` expressions: the syntax tree, its parser and C arithmetic."""
