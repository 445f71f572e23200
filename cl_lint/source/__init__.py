"""Kernels as a compiler reads them: decoded, spliced, without comments, with true positions."""
