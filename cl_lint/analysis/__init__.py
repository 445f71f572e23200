"""What rules are handed: `file.Analysis`, and in `results` the types that it gives."""
