# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles programs in each of the builds."""

import hashlib
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from slipsim import Toolchain

from .judge import check_status
from .model import PLUGIN_BUILDS, STOCK_BUILDS, TWIN_BUILD, Built, Failure, Program
from .suite import BENCHMARKS, TESTS


@dataclass(frozen=True)
class Builder:
    toolchain: Toolchain
    nvcc: str
    arch: str
    plugin: Path
    params: str | None
    cache: Path

    def clang_arguments(self, program: Program, build: str) -> list[str]:
        """What a build adds to the offload flags. A user's flags come last, and so win."""
        arguments = ["-O3"]
        if build.endswith("-lto"):
            arguments.append("-foffload-lto")
        if build in PLUGIN_BUILDS:
            arguments.append(f"-fpass-plugin={self.plugin}")
            if self.params is not None:
                option = f"-slipstream={self.params}"
                arguments += [f"-fplugin={self.plugin}", "-Xclang", "-mllvm", "-Xclang", option]
        return [*arguments, *program.inputs, "-latomic", "-lm", "-lstdc++"]

    def command(self, program: Program, build: str) -> list[str]:
        if build == TWIN_BUILD:
            # The same host compiler as the other builds keeps wall times comparable.
            host = ["-ccbin", str(self.toolchain.llvm_bin / "clang++")]
            flags = ["-O3", f"-arch={self.arch}", "--extended-lambda", *host]
            return [self.nvcc, *flags, str(program.twin)]
        return [
            str(self.toolchain.llvm_bin / "clang"),
            *self.toolchain.compile_flags(),
            *self.toolchain.link_flags(),
            # The toolchain's flags name the simulator's GPU.
            "--no-offload-arch=all",
            f"--offload-arch={self.arch}",
            *self.clang_arguments(program, build),
        ]

    def cached_name(self, program: Program, command: list[str]) -> Path:
        """A name that changes with the command, the compiler and the benchmark's sources."""
        digest = hashlib.sha256(repr((command, Path(command[0]).stat().st_mtime)).encode())
        own = sorted(BENCHMARKS.glob(f"{program.name}.*"))
        for source in [
            *own,
            BENCHMARKS / "benchmark.h",
            BENCHMARKS / "twin.cuh",
            TESTS / "check.h",
        ]:
            digest.update(source.read_bytes())
        return self.cache / f"{program.name}-{digest.hexdigest()[:16]}"

    def compile(self, program: Program, build: str, output: Path) -> None:
        command = self.command(program, build)
        # Only these are known not to have changed: the plugin and other sources may have.
        reusable = program.kind == "benchmark" and build not in PLUGIN_BUILDS
        cached = self.cached_name(program, command) if reusable else None
        if cached and cached.exists():
            shutil.copy(cached, output)
            return
        run_compiler([*command, "-o", str(output)])
        if cached:
            shutil.copy(output, cached)

    def compile_all(
        self, programs: list[Program], builds: list[str], directory: Path, jobs: int
    ) -> list[Built]:
        def compile_program(index: int, program: Program) -> Built:
            built = Built(program)
            for build in builds:
                if applies(build, program):
                    output = directory / f"{index}-{build}"
                    try:
                        self.compile(program, build, output)
                        built.executables[build] = str(output)
                    except Failure as failure:
                        built.failures[build] = str(failure)
            return built

        with ThreadPoolExecutor(jobs) as pool:
            return list(pool.map(compile_program, range(len(programs)), programs))


def applies(build: str, program: Program) -> bool:
    if build == TWIN_BUILD:
        return program.twin is not None
    return program.kind != "test" or build not in STOCK_BUILDS


def run_compiler(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="backslashreplace")
    try:
        check_status(done.returncode, done.stdout + done.stderr)
    except Failure as failure:
        raise Failure(f"does not build: {failure}") from None
