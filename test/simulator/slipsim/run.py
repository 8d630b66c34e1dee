# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs a built program with the stand-in CUDA driver."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from slipsim.program import Program
from slipsim.stats import Stats
from slipsim.toolchain import SimulatorError, Toolchain

ORDERS = ("forward", "reverse", "shuffle", "interleave")


@dataclass(frozen=True)
class RunOptions:
    order: str = "forward"
    seed: int = 1
    unified_memory: bool = False
    count: bool = False
    devices: int = 1
    environment: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.order not in ORDERS:
            raise SimulatorError(f"the order '{self.order}' is not one of {', '.join(ORDERS)}")
        if not 0 <= self.seed < 2**64:
            raise SimulatorError(f"the seed {self.seed} is not between 0 and 2^64 - 1")


@dataclass(frozen=True)
class RunResult:
    failure: str | None
    """Why the run failed, if it did."""
    output: str
    """Its stdout and stderr, if they were captured."""
    stats: Stats | None
    """Its counts, if they were asked for and the run succeeded."""


def run_program(
    toolchain: Toolchain,
    program: Program,
    arguments: Sequence[str],
    options: RunOptions,
    *,
    capture: bool = False,
    cwd: Path | None = None,
) -> RunResult:
    if not program.path.is_file() or not program.kernel_table.exists():
        raise SimulatorError(f"{program.path} was not made by slip-sim build")
    with TemporaryDirectory(prefix="slip-sim-") as directory:
        report = Path(directory, "report.json")
        done = subprocess.run(
            [program.path.absolute(), *arguments],
            env=os.environ | _environment(toolchain, program, options, report),
            cwd=cwd,
            stdout=subprocess.PIPE if capture else None,
            stderr=subprocess.STDOUT if capture else None,
            text=True,
            errors="replace",
        )
        stats = Stats.from_report(report, program) if report.exists() else None
    failure = _describe_failure(done.returncode, stats)
    return RunResult(failure, done.stdout or "", stats if options.count and not failure else None)


def _environment(
    toolchain: Toolchain, program: Program, options: RunOptions, report: Path
) -> dict[str, str]:
    """driver/Settings.cpp reads the SLIPSIM variables."""
    libraries = [str(toolchain.driver.parent), os.environ.get("LD_LIBRARY_PATH")]
    return {
        **options.environment,
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, libraries)),
        "OMP_TARGET_OFFLOAD": "mandatory",
        "SLIPSIM_IMAGE": str(program.image.absolute()),
        "SLIPSIM_REPORT": str(report),
        "SLIPSIM_ORDER": options.order,
        "SLIPSIM_SEED": str(options.seed),
        "SLIPSIM_DEVICES": str(options.devices),
        "SLIPSIM_COUNT": str(int(options.count)),
        "SLIPSIM_UNIFIED_MEMORY": str(int(options.unified_memory)),
    }


def _describe_failure(status: int, stats: Stats | None) -> str | None:
    if status < 0:
        return f"the program was ended by a signal ({signal.strsignal(-status)})"
    if status > 0:
        return f"the program exited with status {status}"
    if stats is None or not stats.kernels:
        return "no kernel ran on the simulated device"
    return None
