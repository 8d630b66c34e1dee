# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Shrinks a failing program by replacing nodes of its tree with their simpler forms."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from slipgen.tree import Code, Node, render

Step = tuple[Node, Code]
Oracle = Callable[[Sequence[str]], set[int]]
"""Says which of several programs fail. They share a build, whose fixed cost is high."""

_STEPS_AT_ONCE = 12


def reduce(program: Node, failing: Oracle) -> None:
    """Changes `program` in place, until no single step keeps the failure."""
    before = None
    while before != (before := render(program)):
        rejected: set[Step] = set()
        while steps := list(islice(_steps(program, rejected), _STEPS_AT_ONCE)):
            kept = failing([_after(program, [step]) for step in steps])
            good = [step for number, step in enumerate(steps) if number in kept]
            rejected |= set(steps) - set(good)
            # Steps that each keep the failure may not do so together.
            while len(good) > 1 and not failing([_after(program, good)]):
                good = good[: len(good) // 2]
            for node, simpler in good:
                node.parts, node.simpler = [simpler], ()


def _steps(program: Node, rejected: set[Step]) -> Iterator[Step]:
    """From the root down, and never one within another."""
    text, pending = render(program), deque([program])
    while pending:
        node = pending.popleft()
        steps = ((node, simpler) for simpler in node.simpler if (node, simpler) not in rejected)
        if step := next((step for step in steps if _after(program, [step]) != text), None):
            yield step
        else:
            pending += [part for part in node.parts if isinstance(part, Node)]


def _after(program: Node, steps: Sequence[Step]) -> str:
    saved = {node: node.parts for node, _ in steps}
    for node, simpler in steps:
        node.parts = [simpler]
    text = render(program)
    for node, parts in saved.items():
        node.parts = parts
    return text
