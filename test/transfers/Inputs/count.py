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
    r"^case (\w+)|(from host|from device|Creating|Removing).* HstPtr(?:Begin)?=(\w+).*Size=(\d+)",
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
    mapped: dict[str, int] = {}
    for name, event, address, digits in EVENT.findall(run.stderr):
        if name:
            current = cases.setdefault(name, Counter())
            continue
        size = int(digits)
        if event == "Creating":
            mapped[address] = size
        elif event == "Removing":
            mapped.pop(address, None)
        for totals in (cases["all"], current):
            totals["peak"] = max(totals["peak"], sum(mapped.values()))
            if event.startswith("from"):
                totals["small" if size <= SMALL else event.split()[-1]] += 1
                totals["bytes"] += size
    for name, totals in cases.items():
        print(
            f"{name}: {totals['host']} in, {totals['device']} out, {totals['small']} small,"
            f" {totals['bytes']} bytes, peak {totals['peak']}"
        )
    print(f"left mapped: {len(mapped)}")
    print(run.stdout, end="")
    if run.returncode:
        print(run.stderr[-2000:], file=sys.stderr)
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
