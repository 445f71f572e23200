"""The doubts: reasons why an error of clang's may be no fault of the kernel's. `standing` has their list.

Where it can be, a doubt is an experiment. It stands only if clang says something else with another stand-in,
version or target.
"""
