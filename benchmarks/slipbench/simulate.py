# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Counts what programs do on the simulator."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from .build import Builder, run_compiler
from .judge import Judge, check_status
from .model import TWIN_BUILD, Failure, Program, Result


def run_simulator(command: list[str], timeout: int) -> str:
    """Returns the standard output. The simulator itself fails a run that launches no kernel."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="backslashreplace",
        process_group=0,
    ) as process:
        try:
            output, errors = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise Failure(f"no result after {timeout} s") from None
        finally:
            # The program is the simulator's child, so the whole group has to go.
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    check_status(process.returncode, output + errors)
    return output


def read_counts(stats_file: Path) -> dict[str, float]:
    stats = json.loads(stats_file.read_text())
    totals = stats["totals"]
    counts = {name: totals[name] for name in ("work", "sectors", "barriers", "launches")}
    counts["transfers"] = totals["transfers_to_device"] + totals["transfers_from_device"]
    for name in ("registers", "stack_bytes"):
        counts[name] = max(kernel[name] for kernel in stats["kernels"].values())
    return counts


def simulate(program: Program, builder: Builder, simulator: Path, options: Namespace) -> Result:
    print(f"simulating {program.name}", file=sys.stderr)
    ((size, arguments),) = program.sizes.items()
    result = Result(program.name, size, arguments)
    judge = Judge(program, options.ignore_output)
    for build in options.builds:
        if build == TWIN_BUILD:
            continue
        with tempfile.TemporaryDirectory() as directory, result.attempt(build):
            executable, stats = f"{directory}/{build}", Path(directory, "stats.json")
            # The simulator's build does more than a user's, so the plain one is timed.
            began = time.perf_counter()
            run_compiler([*builder.command(program, build), "-o", executable])
            seconds = time.perf_counter() - began
            inputs = builder.clang_arguments(program, build)
            run_compiler([str(simulator), "build", "-o", executable, *inputs])
            command = [str(simulator), "run", "--stats", str(stats), "--", executable, *arguments]
            judge.check_output(build, run_simulator(command, options.timeout))
            result.figures[build] = read_counts(stats) | {"build_s": seconds}
    return result
