"""One module a format. Each turns a report into text, and prints nothing itself."""
