"""A run over many files: finding them, checking them, baselines and fixes."""
