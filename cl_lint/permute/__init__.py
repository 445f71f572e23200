"""Permutations of a kernel: listing, inferring and covering them."""
