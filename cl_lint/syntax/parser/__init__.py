"""A fuzzy parser for C's declarations and scopes, which needs no types and reads all builds at once.

A name that starts a statement is a type if a name or `*` follows it, so `real x = y;` declares `x` and
uses `y`, whatever `real` is. Any doubt is settled towards "declared": that can hide a fault, but cannot
make one up.

| Module | Its job |
|---|---|
| `subparsers` | Fork a `cursor` where builds differ, and merge the forks again |
| `grammar` | Move one cursor: a pushdown automaton with a handler for each token |
| `identifiers`, `brackets` | The handlers for names, and those that open and close scopes |
| `lookahead` | What the tokens around a name say about it |
| `symbols` | Record what is declared, used and called |
"""
