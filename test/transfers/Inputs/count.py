# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs a program, and sums up what the runtime logs, for each case that it announces.

Copies of up to 64 bytes count apart. The peak is the most bytes that were mapped at once.
"""

import os
import re
import subprocess
import sys
from collections import Counter

SMALL = 64
MAPPINGS_AND_COPIES = "40"
EVENT = re.compile(
    r"^case (\w+)|(Copying data from host|Copying data from device|Creating|Removing).*Size=(\d+)",
    re.MULTILINE,
)


def main() -> int:
    run = subprocess.run(
        sys.argv[1:],
        env=os.environ | {"LIBOMPTARGET_INFO": MAPPINGS_AND_COPIES},
        capture_output=True,
        text=True,
        check=False,
    )
    cases = {"all": Counter[str]()}
    current = Counter[str]()
    mapped = 0
    for name, event, digits in EVENT.findall(run.stderr):
        if name:
            current = cases.setdefault(name, Counter())
            continue
        size = int(digits)
        mapped += {"Creating": size, "Removing": -size}.get(event, 0)
        for totals in (cases["all"], current):
            totals["peak"] = max(totals["peak"], mapped)
            if event.startswith("Copying"):
                totals["small" if size <= SMALL else event.split()[-1]] += 1
                totals["bytes"] += size
    for name, totals in cases.items():
        print(
            f"{name}: {totals['host']} in, {totals['device']} out, {totals['small']} small,"
            f" {totals['bytes']} bytes, peak {totals['peak']}"
        )
    print(f"left mapped: {mapped}")
    print(run.stdout, end="")
    if run.returncode:
        print(run.stderr[-2000:], file=sys.stderr)
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
