"""The language server. `server` has the protocol's handlers, and `checks` decides what is checked when."""
