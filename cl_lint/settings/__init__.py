"""Settings: the file, the flags, and what the two come to for one kernel."""
