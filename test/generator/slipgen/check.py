# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds programs twice, and compares the simulator's results with sequential execution."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr
from dataclasses import dataclass, field, replace
from io import StringIO
from pathlib import Path

from slipsim import Program, RunOptions, SimulatorError, Toolchain, build_program, run_program
from slipsim.toolchain import NVIDIA_GPU

from slipgen.builds import Build, Run
from slipgen.source import source_file

_RESULT = re.compile(r"^seed (\d+): (\w+)$", re.MULTILINE)
_KERNEL = re.compile(r"#pragma omp target(?! data| enter| exit| update)")
_NEEDS_AMDGPU_RUNTIME = "does not support llvm.amdgcn.implicitarg.ptr"
_CHATTER = re.compile("remark: |warning ?: ")
_REMARK = re.compile(r"\[(\w+)\] \[-Rpass")


@dataclass(frozen=True)
class Failure:
    seed: int
    kind: str
    """One of build, crash and result."""
    detail: str
    run: Run | None = None

    def __str__(self) -> str:
        where = f" in the order {self.run}" if self.run else ""
        return f"seed {self.seed}: bad {self.kind}{where}: {self.detail}"


@dataclass
class Outcome:
    failures: list[Failure] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    remarks: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Checker:
    toolchain: Toolchain
    plugin: Path | None
    build: Build
    directory: Path

    def check(self, programs: Mapping[int, str]) -> Outcome:
        """Checks programs in one executable, or in more if some cannot be built."""
        outcome = Outcome()
        self._check(programs, outcome)
        return outcome

    def _check(self, programs: Mapping[int, str], outcome: Outcome) -> None:
        source, seeds = source_file(programs), sorted(programs)
        try:
            executable, log = self.compile(source)
        except SimulatorError as error:
            if self.build.gpu != NVIDIA_GPU and _NEEDS_AMDGPU_RUNTIME in str(error):
                outcome.counts[f"programs moved to {NVIDIA_GPU}"] += len(seeds)
                return self.for_nvidia()._check(programs, outcome)
            if len(seeds) == 1:
                outcome.failures.append(Failure(seeds[0], "build", str(error)))
                return
            earlier = len(outcome.failures)
            for half in (seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]):
                self._check({seed: programs[seed] for seed in half}, outcome)
            if len(outcome.failures) == earlier:
                together = f"only with the seeds up to {seeds[-1]}: {error}"
                outcome.failures.append(Failure(seeds[0], "build", together))
            return
        outcome.remarks.update(_REMARK.findall(log))
        kernels = len(_KERNEL.findall(source))
        outcome.counts["kernels"] += kernels
        lowers = self.plugin and not self.build.keeps_runtime
        kept = log.count("keeps the OpenMP runtime") if lowers else kernels
        outcome.counts["kernels that keep the runtime"] += kept
        outcome.failures += self.compare(executable, self.expect(source), outcome.counts)

    def compile(self, source: str) -> tuple[Program, str]:
        """The executable for the simulator, and the compiler's remarks."""
        path = self.directory / "programs.cpp"
        path.write_text(source)
        flags = [*self.build.flags(self.plugin), "-w", "-fverify-intermediate-code"]
        # The machine code never runs, so it need not be good.
        flags += ["-Xcuda-ptxas", "-O0"]
        flags += ["-Rpass=slip", "-Rpass-missed=slip", "-fno-caret-diagnostics", str(path)]
        with redirect_stderr(StringIO()) as log:
            try:
                output = self.directory / "offloaded"
                executable = build_program(self.toolchain, output, flags, self.build.gpu)
            except SimulatorError as error:
                lines = [line for line in log.getvalue().splitlines() if not _CHATTER.search(line)]
                raise SimulatorError("\n".join([str(error), *lines[:12]])) from error
        return executable, log.getvalue()

    def expect(self, source: str) -> dict[int, str]:
        """The checksums without OpenMP. Undefined behaviour here is the generator's fault."""
        executable = self.directory / "sequential"
        flags = ["-w", "-fsanitize=undefined", "-fsanitize-trap", "-xc++", "-", f"-o{executable}"]
        subprocess.run(
            [self.toolchain.llvm_bin / "clang++", *flags], input=source, text=True, check=True
        )
        return _results(subprocess.check_output([executable], text=True))

    def compare(
        self, executable: Program, expected: Mapping[int, str], counts: Counter[str]
    ) -> list[Failure]:
        """The first failure of each program."""
        failures: dict[int, Failure] = {}
        ran: set[str] = set()
        for run in self.build.runs:
            sound = {seed: checksum for seed, checksum in expected.items() if seed not in failures}
            for failure in self._run(executable, sound, run, ran):
                failures.setdefault(failure.seed, failure)
        counts["kernels seen to run"] += len(ran)
        return sorted(failures.values(), key=lambda failure: failure.seed)

    def _run(
        self, executable: Program, expected: Mapping[int, str], run: Run, ran: set[str]
    ) -> Iterator[Failure]:
        # Host threads that spin would only take time from the simulator.
        environment = {"KMP_BLOCKTIME": "0", "OMP_NUM_THREADS": "2", "KMP_WARNINGS": "0"}
        if run.max_teams:
            environment["OMP_NUM_TEAMS"] = str(run.max_teams)
        options = RunOptions(run.order, count=run.order == "forward", environment=environment)
        waiting = sorted(expected)
        while waiting:
            result = run_program(
                self.toolchain, executable, list(map(str, waiting)), options, capture=True
            )
            if result.stats:
                ran.update(result.stats.kernels)
            for seed, checksum in _results(result.output).items():
                waiting.remove(seed)
                if checksum != expected[seed]:
                    yield Failure(seed, "result", f"{checksum} instead of {expected[seed]}", run)
            if waiting:
                message = _RESULT.sub("", result.output).strip()[:400]
                yield Failure(waiting.pop(0), "crash", f"{result.failure}: {message}", run)
            elif result.failure and "no kernel ran" not in result.failure:
                yield Failure(max(expected), "crash", f"at exit, {result.failure}", run)

    def for_nvidia(self) -> "Checker":
        """The simulator cannot run AMDGPU code that needs the runtime."""
        return replace(self, build=replace(self.build, gpu=NVIDIA_GPU))

    def only(self, run: Run | None) -> "Checker":
        return replace(self, build=replace(self.build, runs=(run,) if run else ()))


def _results(output: str) -> dict[int, str]:
    return {int(seed): checksum for seed, checksum in _RESULT.findall(output)}
