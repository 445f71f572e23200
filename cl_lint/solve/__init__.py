"""Can this condition hold? The answer is a witness, impossible, or undecided."""
