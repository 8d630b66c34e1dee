# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Finds the programs that a command line names."""

import shlex
import tomllib
from pathlib import Path

from .model import BenchError, Program

ROOT = Path(__file__).resolve().parents[2]
BENCHMARKS = ROOT / "benchmarks" / "programs"
TESTS = ROOT / "test" / "programs"
SOURCE_SUFFIXES = (".c", ".cpp", ".cc", ".cxx")


def sources_in(directory: Path, pattern: str) -> list[Path]:
    return sorted(path for path in directory.rglob(pattern) if path.suffix in SOURCE_SUFFIXES)


def benchmark(name: str, sizes: dict[str, int]) -> Program:
    (source,) = sources_in(BENCHMARKS, f"{name}.*")
    arguments = {label: [str(size)] for label, size in sizes.items()}
    return Program(name, "benchmark", [str(source)], arguments, str(source.with_suffix(".cu")))


def user_program(text: str, benchmarks: list[str]) -> Program:
    """Parses 'SOURCES FLAGS -- ARGUMENTS'."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise BenchError(f"cannot split {text!r} into words: {error}") from None
    end = words.index("--") if "--" in words else len(words)
    inputs, arguments = words[:end], words[end + 1 :]
    sources = [Path(w) for w in inputs if w.endswith(SOURCE_SUFFIXES) and not w.startswith("-")]
    if not sources:
        raise BenchError(
            f"{text!r} is not a benchmark and names no C or C++ source; "
            f"the benchmarks are {', '.join(benchmarks)}"
        )
    for source in sources:
        if not source.is_file():
            raise BenchError(f"no such source file: {source}")
    return Program(sources[0].name, "user", inputs, {"given": arguments})


def select(requests: list[str], labels: list[str], size: int | None) -> list[Program]:
    """The requested programs, or every benchmark, at `size` or else the labelled sizes."""
    declared = tomllib.loads((BENCHMARKS / "sizes.toml").read_text())
    programs = []
    for request in requests or declared:
        if request in declared:
            sizes = {label: declared[request][label] for label in labels}
            programs.append(benchmark(request, {"given": size} if size else sizes))
        else:
            programs.append(user_program(request, list(declared)))
    return programs


def tests() -> list[Program]:
    return [
        Program(str(source.relative_to(TESTS)), "test", [str(source)], {"test": []})
        for source in sources_in(TESTS, "*")
    ]
