# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds OpenMP offload programs and runs them on a simulated GPU. See docs/simulator.md."""

from slipsim.build import build_image, build_program
from slipsim.program import KernelResources, Program
from slipsim.run import ORDERS, RunOptions, RunResult, run_program
from slipsim.stats import KernelStats, Stats
from slipsim.toolchain import SimulatorError, Toolchain

__all__ = [
    "ORDERS",
    "KernelResources",
    "KernelStats",
    "Program",
    "RunOptions",
    "RunResult",
    "SimulatorError",
    "Stats",
    "Toolchain",
    "build_image",
    "build_program",
    "run_program",
]
