"""Builds of a kernel: those that a builds file lists, and a few that together take every branch."""
