"""Guesses at what an author meant. They choose wording, blame and silence; they prove nothing."""
