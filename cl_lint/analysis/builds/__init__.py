"""Builds of a kernel: choosing a few that together take every branch."""
