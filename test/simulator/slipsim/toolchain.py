# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Where the compiler, the CUDA tools and the simulator's own parts are."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

NVIDIA_GPU = "sm_90"
# Where Debian keeps them. A later --rocm-device-lib-path takes precedence.
_ROCM_DEVICE_LIBS = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"


class SimulatorError(Exception):
    """A failure whose message is meant for the user."""


@dataclass(frozen=True)
class Toolchain:
    llvm_major: int
    llvm_bin: Path
    llvm_lib: Path
    libomp: Path
    device_runtime: Path
    cuda: Path
    capture_plugin: Path
    retarget: Path
    driver: Path

    @classmethod
    def load(cls, build_dir: Path) -> Self:
        """Reads what CMake recorded in the project's build directory."""
        paths = json.loads((build_dir / "lib/slipsim/toolchain.json").read_text())
        major = paths.pop("llvm_major")
        return cls(major, **{name: Path(path) for name, path in paths.items()})

    def compile_flags(self, compiler: str = "clang") -> list[str]:
        """What the stock compiler needs to compile a program for sm_90."""
        if not (self.cuda / "bin/ptxas").exists():
            raise SimulatorError(
                f"{self.cuda} has no bin/ptxas; set SLIPSTREAM_CUDA_PATH to a CUDA 12 prefix"
            )
        flags = ["-fopenmp", f"--offload-arch={NVIDIA_GPU}"]
        if compiler == "flang":
            return [*flags, "-nogpulib"]
        return [
            *flags,
            f"--cuda-path={self.cuda}",
            f"--libomptarget-nvptx-bc-path={self.device_runtime}",
            f"-isystem{self.libomp}",
        ]

    def amdgpu_flags(self, gpu: str) -> list[str]:
        """What it needs besides to compile the program for an AMD GPU too."""
        if not gpu.startswith("gfx"):
            raise SimulatorError(f"'{gpu}' is neither {NVIDIA_GPU} nor an AMD GPU such as gfx90a")
        return [f"--offload-arch={gpu}", f"--rocm-device-lib-path={_ROCM_DEVICE_LIBS}"]

    def link_flags(self) -> list[str]:
        """What it needs besides to link the program."""
        return [
            f"-L{self.libomp}",
            f"-Wl,-rpath,{self.llvm_lib}",
            "-Xoffload-linker-nvptx64-nvidia-cuda",
            f"-L{self.device_runtime}",
        ]
