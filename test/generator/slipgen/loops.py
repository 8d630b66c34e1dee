# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The headers of loops: induction types, bounds and steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt, prod

from slipgen.draft import Draft
from slipgen.expressions import expression
from slipgen.scalars import INDUCTIONS, INT, LONG, UINT
from slipgen.scope import Index, Scope
from slipgen.tree import Code, Node, about, braces, join

# How often a statement may run in all. It bounds both the simulator's time and the size of sums.
MAX_REPEATS = 6000
_EDGES = (1, 2, 3, 16, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 1024, 1025)


@dataclass(frozen=True)
class Nest:
    """Perfectly nested loops, and a variable that counts their iterations from 0."""

    headers: Sequence[Code]
    counter: Code
    index: Index
    body_scope: Scope
    exact: bool
    """Whether it has all the iterations that its index allows, and at least one."""

    def around(self, *body: Code) -> Node:
        return join(*self.headers, braces(self.counter, *body))


def trip_count(draft: Draft, scope: Scope, limit: int) -> int:
    limit = max(1, min(limit, MAX_REPEATS // scope.repeats))
    edges = [edge for edge in _EDGES if edge <= limit]
    return draft.pick(limit, draft.randint(1, limit), draft.choice(edges[-8:]))


def loop_nest(draft: Draft, scope: Scope, trips: int, levels: int = 1, exact: bool = False) -> Nest:
    """Loops with at most `trips` iterations in all."""
    counts = []
    for _ in range(levels - 1):
        counts.append(draft.randint(1, isqrt(trips)))
        trips //= counts[-1]
    counts.append(trips)
    draft.shuffle(counts)
    if not exact and draft.chance(0.03):
        counts[draft.randrange(levels)] = 0
    ragged = not exact and bool(scope.indices) and draft.chance(0.2)
    headers, position = [], ""
    for count in counts:
        header, ordinal = _ragged_header(draft, scope, count) if ragged else _header(draft, count)
        headers.append(header)
        position = f"({position}) * {draft.number(count)} + {ordinal}" if position else ordinal
    scalar = draft.pick(INT, LONG)
    index = Index(draft.name("k", f"{scalar.name} "), prod(counts))
    counter = about(index.name, f"const {scalar.name} {index.name} = {position};\n")
    inner = scope.iterating(index, scalar)
    return Nest(headers, counter, index, inner, index.extent > 0 and not ragged)


def strided_loop(draft: Draft, scope: Scope, trips: int, first: str, stride: str) -> Nest:
    """A loop that shares out its iterations by hand."""
    index = Index(draft.name("k", "int "), trips)
    name = index.name
    header = f"for (int {name} = {first}; {name} < {draft.number(trips)}; {name} += {stride}) "
    return Nest([header], "", index, scope.iterating(index, INT), True)


def _ragged_header(draft: Draft, scope: Scope, count: int) -> tuple[Code, str]:
    name = draft.name("i")
    # Only these stay the same while the loop runs.
    bound = expression(draft, replace(scope, owned=(), readable=(), closures=()), UINT)
    end = Node(["(int)(", bound, f" % {count + 1})"], [str(count)])
    return join(f"for (int {name} = 0; {name} < ", end, f"; {name}++) "), name


def _header(draft: Draft, count: int) -> tuple[Code, str]:
    """A loop of `count` iterations, and the number of the current one."""
    name = draft.name("i")
    # OpenMP leaves a count unspecified that the variable's signed type cannot hold.
    scalar = draft.choice([each for each in INDUCTIONS if count + 2 < 2 ** (each.bits - 1)])
    if draft.chance(0.5):
        end = draft.number(count, scalar)
        return f"for ({scalar.name} {name} = 0; {name} < {end}; {name}++) ", name

    widest = (2 ** (scalar.bits - 1) - 1) // (count + 2)
    step = min(widest, draft.pick(1, 1, 1, 2, 3, 7, 32, widest))
    # The variable moves by `span`, as the last increment must not overflow either.
    span = max(count, 1) * step
    lowest, highest = scalar.range.start, scalar.range.stop - 1 - span
    low = draft.pick(lowest, highest, min(max(draft.randint(-40, 40), lowest), highest))
    sign = draft.pick(1, 1, -1)
    start = low if sign > 0 else low + span
    beyond = start + sign * (count * step - draft.randrange(step)) if count else start
    test = draft.pick("<", "<=", "!=" if step == 1 else "<") if count else "<"
    end = draft.number(beyond - sign * (test == "<="), scalar)
    if sign < 0:
        test = test.replace("<", ">")
    first, stride = draft.number(start, scalar), draft.number(step, scalar)
    operator = "+" if sign > 0 else "-"
    advance = f"{name}{operator * 2}" if step == 1 else f"{name} {operator}= {stride}"
    ends = (name, first)[::sign]
    ordinal = f"(long)((ulong){ends[0]} - (ulong){ends[1]})" + (f" / {step}" if step > 1 else "")
    return f"for ({scalar.name} {name} = {first}; {name} {test} {end}; {advance}) ", ordinal
