# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What slip-bench and the runner in its archives have in common."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from . import gpu, report
from .device import Device
from .model import BenchError, Built


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to {2**31 - 1}")
    return int(text)


def output_file(text: str) -> Path:
    """Refuses a bad path before minutes of work are lost to it."""
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir():
        raise ArgumentTypeError(f"{text!r} is not a file in an existing directory")
    return path


def add_run_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("running").add_argument
    add("--json", type=output_file, metavar="FILE", help="also write the results there")
    add("--chart", type=output_file, metavar="FILE", help="also draw the ratios there, as SVG")
    add("--from-json", type=Path, metavar="FILE", help="run nothing: report an earlier --json")
    add("--ignore-output", action="store_true", help="judge your programs by exit status alone")
    add("--repeats", type=positive, default=3, metavar="N", help="fewest GPU samples (3)")
    add("--timeout", type=positive, default=120, metavar="S", help="seconds for one run (120)")


def report_gpu(programs: list[Built], device: Device, timer: Path, options: Namespace) -> int:
    results, tests = gpu.measure(programs, device, timer, options)
    return report.finish(results, tests, device.name, options)


def exit_status(command: Callable[[], int]) -> int:
    try:
        return command()
    except (BenchError, OSError) as error:
        print(f"slip-bench: error: {error}", file=sys.stderr)
        return 2
