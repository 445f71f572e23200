"""Macro expansion through pcpp, and whole files under one permutation."""
