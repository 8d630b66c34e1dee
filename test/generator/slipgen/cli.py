# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The slip-gen command."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from random import Random
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

from slipsim import SimulatorError, Toolchain, build_image

from slipgen.builds import BATCH_SIZE, Build
from slipgen.check import Checker
from slipgen.faults import FAULTS
from slipgen.host import generate
from slipgen.reduce import reduce
from slipgen.source import source_file
from slipgen.tree import render

Batches = Iterator[tuple[Checker, dict[int, str]]]


def main(build_dir: Path, argv: Sequence[str]) -> int:
    options = _parser(build_dir).parse_args(argv)
    try:
        with TemporaryDirectory(prefix="slip-gen-") as directory:
            batches = _batches(options, Toolchain.load(build_dir), Path(directory))
            return 0 if options.command(options, batches) else 1
    except (SimulatorError, CalledProcessError, OSError) as error:
        print(f"slip-gen: error: {error}", file=sys.stderr)
        return 2


def _natural(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**62:
        raise ArgumentTypeError(f"'{text}' is not a whole number below 2^62")
    return int(text)


def _parser(build_dir: Path) -> ArgumentParser:
    parser = ArgumentParser(
        prog="slip-gen", description="Checks the plugin on generated programs. See docs/testing.md."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (_print, _check, _reduce, _plant):
        sub = commands.add_parser(command.__name__[1:], help=command.__doc__)
        sub.set_defaults(command=command, count=1, plugin=build_dir / "lib/Slipstream-19.so")
        sub.add_argument("--seed", type=_natural, default=0, help="of the first program")
        if command in (_check, _plant):
            sub.add_argument("--count", type=_natural, help="of programs")
        compiler = sub.add_mutually_exclusive_group()
        compiler.add_argument("--plugin", type=Path, help="use this build of the plugin")
        compiler.add_argument("--stock", action="store_true", help="use no plugin")
        if command is _check:
            sub.add_argument("--log", type=Path, help="record batches here, and skip those it has")
    return parser


def _batches(options: Namespace, toolchain: Toolchain, directory: Path) -> Batches:
    plugin = None if options.stock else options.plugin.resolve(strict=True)
    seeds = range(options.seed, options.seed + options.count)
    for _, batch in groupby(seeds, lambda seed: seed // BATCH_SIZE):
        programs = {seed: render(generate(seed)) for seed in batch}
        checker = Checker(toolchain, plugin, Build.of_seed(min(programs)), directory)
        yield checker.for_nvidia() if options.stock else checker, programs


def _print(options: Namespace, batches: Batches) -> bool:
    """print a program as a file of its own"""
    _show(*next(batches))
    return True


def _show(checker: Checker, programs: dict[int, str]) -> None:
    build = checker.build
    print(f"// slip-sim build --image {build.gpu} {' '.join(build.flags(checker.plugin))}")
    print(f"// Orders: {'; '.join(map(str, build.runs))}")
    print(source_file(programs), end="")


def _check(options: Namespace, batches: Batches) -> bool:
    """compare programs on the simulator with sequential execution"""
    logged = options.log.read_text().splitlines() if options.log and options.log.exists() else []
    earlier = {tuple(record["seeds"]): record for record in map(json.loads, logged)}
    counts: Counter[str] = Counter(programs=0, failures=0)
    remarks: Counter[str] = Counter()
    for checker, programs in batches:
        seeds = (min(programs), max(programs))
        record = earlier.get(seeds)
        if record is None:
            outcome = checker.check(programs)
            record = vars(outcome) | {"seeds": seeds, "failures": list(map(str, outcome.failures))}
            if options.log:
                with options.log.open("a") as log:
                    print(json.dumps(record), file=log)
        for failure in record["failures"]:
            print(failure, flush=True)
        counts.update(record["counts"], programs=len(programs), failures=len(record["failures"]))
        remarks.update(record["remarks"])
    for name, count in counts.items():
        print(f"{name}: {count}")
    print("remarks:", ", ".join(f"{name} {count}" for name, count in remarks.most_common()))
    return counts["failures"] == 0


def _reduce(options: Namespace, batches: Batches) -> bool:
    """shrink a program that fails, and print it"""
    checker, programs = next(batches)
    failures = checker.check(programs).failures
    if not failures:
        raise SimulatorError(f"the program of seed {options.seed} does not fail")
    original = failures[0]
    print(original, file=sys.stderr)
    checker = checker.only(original.run)

    def failing(candidates: Sequence[str]) -> set[int]:
        failures = checker.check(dict(enumerate(candidates))).failures
        return {failure.seed for failure in failures if failure.kind == original.kind}

    program = generate(options.seed)
    reduce(program, failing)
    _show(checker, {options.seed: render(program)})
    return True


def _plant(options: Namespace, batches: Batches) -> bool:
    """plant each kind of fault, and count the programs that find it"""
    finders: dict[str, list[int]] = {name: [] for name in FAULTS}
    for checker, programs in batches:
        checker = checker.for_nvidia()
        source = source_file(programs)
        expected = checker.expect(source)
        executable, _ = checker.compile(source)
        if failures := checker.compare(executable, expected, Counter()):
            raise SimulatorError(f"without a planted fault, {failures[0]}")
        sound_ir, faulty_ir = executable.device_ir.read_text(), checker.directory / "faulty.ll"
        # A fault in the source comes last, as it replaces the executable.
        for name, fault in sorted(FAULTS.items(), key=lambda item: item[1].in_source):
            random = Random(min(programs))
            if fault.in_source:
                executable, _ = checker.compile(fault.plant(source, random))
            else:
                faulty_ir.write_text(fault.plant(sound_ir, random))
                build_image(checker.toolchain, executable, [faulty_ir])
            failures = checker.compare(executable, expected, Counter())
            finders[name] += [failure.seed for failure in failures]
    for name, seeds in finders.items():
        first = f", the first time after {seeds[0] - options.seed + 1}" if seeds else ""
        print(f"{name}: found by {len(seeds)} of {options.count} programs{first}")
    return all(finders.values())
