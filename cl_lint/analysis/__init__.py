"""One walk a file, and what can be proved from it. Rules see `analysis.file.Analysis`."""
