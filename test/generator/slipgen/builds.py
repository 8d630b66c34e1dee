# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""How a program is compiled and run. The programs of a batch share that, and one executable."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Self

from slipsim import ORDERS

BATCH_SIZE = 50


@dataclass(frozen=True)
class Run:
    order: str
    max_teams: int
    """A small grid makes a kernel go round its outer loop. 0 leaves the grid alone."""

    def __str__(self) -> str:
        return self.order + (f" with OMP_NUM_TEAMS={self.max_teams}" if self.max_teams else "")


@dataclass(frozen=True)
class Build:
    level: str
    debug: bool
    lto: bool
    plugin_in_link: bool
    gpu: str
    keeps_runtime: bool
    """Kernels take the general path, so programs avoid what the stock runtime gets wrong."""
    defers: bool
    """Launches may have `nowait`, which stops the work on transfers in the whole file."""
    has_fallback: bool
    """Whether kernels are compiled for the host too."""
    unrolls: bool
    """Like the fallback, unrolling is left out of most batches because it is slow to compile."""
    runs: tuple[Run, ...]

    @classmethod
    def of_seed(cls, seed: int) -> Self:
        random = Random(f"batch {seed // BATCH_SIZE}")
        gpu = random.choices(["sm_90", "gfx90a", "gfx1030"], [17, 2, 1])[0]
        lto = random.random() < 0.4
        limits = random.sample([0, random.choice([1, 2]), random.randint(3, 9), 40], len(ORDERS))
        return cls(
            level=random.choice(["-O1", "-O2", "-O2", "-O3", "-O3", "-Os"]),
            debug=random.random() < 0.15,
            lto=lto,
            plugin_in_link=lto and random.random() < 0.5,
            gpu=gpu,
            keeps_runtime=gpu == "sm_90" and random.random() < 0.07,
            defers=random.random() < 0.06,
            has_fallback=random.random() < 0.3,
            unrolls=random.random() < 0.25,
            runs=tuple(map(Run, ORDERS, limits)),
        )

    def flags(self, plugin: Path | None) -> list[str]:
        flags = [self.level, *["-g"] * self.debug, *["-foffload-lto"] * self.lto]
        if not self.has_fallback:
            flags.append("-fopenmp-offload-mandatory")
        if not self.unrolls:
            flags.append("-fno-unroll-loops")
        if plugin is None:
            return flags
        flags.append(f"-fpass-plugin={plugin}")
        option = "-slipstream=no-lower-kernels"
        if self.keeps_runtime:
            flags += [f"-fplugin={plugin}", "-Xclang", "-mllvm", "-Xclang", option]
        if self.plugin_in_link:
            flags.append(f"-Wl,--offload-opt=-load-pass-plugin={plugin}")
            flags += [f"-Wl,--offload-opt={option}"] * self.keeps_runtime
        return flags
