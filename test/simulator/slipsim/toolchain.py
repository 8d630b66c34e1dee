# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Where the compiler, the CUDA tools and the simulator's own parts are."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self


class SimulatorError(Exception):
    """A failure whose message is meant for the user."""


@dataclass(frozen=True)
class Toolchain:
    llvm_bin: Path
    llvm_lib: Path
    cuda: Path
    capture_plugin: Path
    retarget: Path
    driver: Path

    @classmethod
    def load(cls, build_dir: Path) -> Self:
        """Reads what CMake recorded in the project's build directory."""
        paths = json.loads((build_dir / "lib/slipsim/toolchain.json").read_text())
        return cls(**{name: Path(path) for name, path in paths.items()})

    def compile_flags(self) -> list[str]:
        """What stock clang needs to compile a program for sm_90."""
        if not (self.cuda / "bin/ptxas").exists():
            raise SimulatorError(
                f"{self.cuda} has no bin/ptxas; set SLIPSTREAM_CUDA_PATH to a CUDA 12 prefix"
            )
        return [
            "-fopenmp",
            "--offload-arch=sm_90",
            f"--cuda-path={self.cuda}",
            f"--libomptarget-nvptx-bc-path={self.llvm_lib}",
        ]

    def link_flags(self) -> list[str]:
        """What it needs besides to link the program."""
        return [f"-Wl,-rpath,{self.llvm_lib}"]
