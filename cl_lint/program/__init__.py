"""One flat view of a program: its pieces, each with the condition under which it is compiled."""
