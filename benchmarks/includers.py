"""The CPU time of finding a header's includers, beside that of checking the whole folder.

Both run in this process, so start-up counts for neither. Settings come from the folder's settings file.
"""

import argparse
import time

from cl_lint import api


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("header")
    args = parser.parse_args()
    api.lint_text("")  # loads the rules

    start = time.process_time()
    found = set(api.affected_paths(args.header))
    search = time.process_time() - start
    report = api.lint_paths(args.folder)
    full = time.process_time() - start - search
    print(f"{len(found):,} files to check found in {search:.2f} s")
    print(f"all {len(report.files):,} files checked in {full:.2f} s; ratio {search / full:.3f}")


if __name__ == "__main__":
    main()
