"""`cl-lint record`: watch a command's OpenCL builds, and keep a few of them as records.

layer.c logs the builds, layer.py runs the command under it, and log.py reads the log. matching.py finds the
repository's files in each source, drafting.py makes a record of that with privacy.py, choice.py picks the
records that add something, and merging.py adds them to the file. settings/records.py is the
format, and builds/recorded.py replays it.
"""
