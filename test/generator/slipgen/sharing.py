# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Divides a scope's rights among the agents of a construct, and writes the clauses for that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from slipgen.directives import Construct
from slipgen.draft import Draft
from slipgen.expressions import assignment
from slipgen.loops import Nest
from slipgen.scalars import BOOL, ELEMENTS, WORDS
from slipgen.scope import Accumulator, Level, Scope, View
from slipgen.tree import Code, about, optional

_LONGEST_REDUCTION = 300


def deal(draft: Draft, scope: Scope, agents: int) -> list[Scope]:
    """Gives each owned view to one agent, or lets all of them read it."""
    views = draft.sample(scope.owned, len(scope.owned))
    hands = [views[agent : agent + 1] for agent in range(agents)]
    common: list[View] = []
    for view in views[agents:]:
        draft.pick(common, draft.choice(hands)).append(view)
    return [replace(scope.reading(*common), owned=tuple(hand)) for hand in hands]


def _can_reduce(draft: Draft, view: View) -> bool:
    if view.variable is None:
        return False
    if not view.is_array:
        return True
    # clang emits invalid IR for arrays of bool, and the runtime mishandles those of bytes.
    return view.scalar is not BOOL and not (view.scalar.bits == 8 and draft.build.keeps_runtime)


def _reduction(draft: Draft, view: View) -> Accumulator:
    operator, item = draft.choice(view.scalar.operators), view.variable
    if view.is_array:
        longest = min(view.length, _LONGEST_REDUCTION)
        length = min(longest, draft.pick(1, 3, 8, 17, 40, longest))
        start = draft.pick(0, draft.randint(0, view.length - length))
        item = f"{item}[{start}:{length}]"
        view = view.without_aliases().part(str(start), length)
    return Accumulator(view, operator, f"reduction({operator}: {item})")


def _atomic(draft: Draft, view: View) -> Accumulator:
    few = view.part("0", min(view.length, draft.pick(1, 5, 64))) if view.is_array else view
    return Accumulator(few, draft.choice(view.scalar.operators), None)


def _add_reduction(construct: Construct, accumulator: Accumulator) -> None:
    assert accumulator.clause
    name = accumulator.view.spellings[0].partition("[")[0]
    construct.clauses.append(about(name, accumulator.clause))


def _inherit(draft: Draft, scope: Scope, construct: Construct) -> list[Accumulator]:
    """The accumulators that stay usable within a construct."""
    kept = []
    for accumulator in scope.accumulators:
        if accumulator.clause is None:
            if not construct.has("loop"):
                kept.append(accumulator)
        elif not construct.has("parallel", "simd", "loop"):
            # Each agent already has its copy.
            kept.append(accumulator)
        elif construct.directive not in ("for simd", "loop") and draft.chance(0.9):
            _add_reduction(construct, accumulator)
            kept.append(accumulator)
    return kept


def share_region(draft: Draft, scope: Scope, construct: Construct) -> Scope:
    """The rights of a team or a league as a whole, which `deal` then divides."""
    accumulators, owned = _inherit(draft, scope, construct), []
    for view in scope.owned:
        if _can_reduce(draft, view) and draft.chance(0.05 if view.is_array else 0.3):
            accumulators.append(_reduction(draft, view))
            _add_reduction(construct, accumulators[-1])
        elif view.scalar.bits >= 32 and draft.chance(0.05):
            accumulators.append(_atomic(draft, view))
        else:
            owned.append(view)
    inner = replace(scope.deeper(), orphaned=False)
    return replace(inner, owned=tuple(owned), accumulators=tuple(accumulators))


@dataclass
class Iteration:
    """The rights of one iteration, and the statements that its clauses rely on."""

    scope: Scope
    first: list[Code]
    last: list[Code]

    def define(self, draft: Draft, view: View) -> None:
        self.first.append(assignment(draft, self.scope, view))
        self.scope = self.scope.owning(view)

    def accumulate(self, accumulator: Accumulator) -> None:
        self.scope = replace(self.scope, accumulators=(*self.scope.accumulators, accumulator))


def share_loop(
    draft: Draft, construct: Construct, nest: Nest, level: Level, main: View | None, reduces: bool
) -> Iteration:
    """`main` is written if it can be. Without `reduces`, no new reduction may start here."""
    outer = nest.body_scope
    inherited = tuple(_inherit(draft, outer, construct))
    iteration = Iteration(replace(outer, level=level, owned=(), accumulators=inherited), [], [])
    for view in outer.owned:
        weights = _roles(draft, construct, nest, view, reduces)
        weights["read"] = 0.01 if view is main else 6
        _give_role(draft, construct, nest, iteration, view, draft.weighted(weights))
    if construct.directive and draft.chance(0.12):
        scalar = draft.choice(ELEMENTS)
        name = draft.name("t", f"{scalar.name} &")
        construct.declarations.append(about(name, f"{scalar.name} {name} = 0;\n"))
        construct.clauses.append(about(name, f"private({name})"))
        private = View.of_scalar(name, scalar)
        iteration.first.append(about(name, assignment(draft, iteration.scope, private)))
        iteration.scope = iteration.scope.reading(private)
    if construct.has("simd") and not construct.has_safelen and draft.chance(0.2):
        # simdlen would force LLVM to vectorise the loop, with one copy of its private arrays.
        construct.clauses.append(optional(f"safelen({draft.pick(2, 8, 32, 64)})"))
    return iteration


def _roles(
    draft: Draft, construct: Construct, nest: Nest, view: View, reduces: bool
) -> dict[str, float]:
    trips = max(nest.index.extent, 1)
    # clang takes a function's parameters for private, and so rejects them in these clauses.
    if nest.body_scope.orphaned and construct.directive.startswith("for"):
        view = replace(view, variable=None)
    is_named = view.variable is not None and not view.is_array
    has_last = is_named and nest.exact and construct.has("for", "simd", "distribute")
    combined = construct.has("distribute") and construct.has("for")
    is_chain = construct.directive == "simd" and not construct.has_safelen
    possible: Sequence[tuple[str, float, bool]] = [
        ("slice", 10, view.is_array and view.length >= trips),
        ("halves", 2, view.is_array and view.length >= 2 * trips),
        ("chain", 3, is_chain and view.length >= trips + 2),
        ("reduce", 1 if view.is_array else 8, reduces and _can_reduce(draft, view)),
        ("atomic", 0.6, view.scalar.bits >= 32 and not construct.has("loop")),
        ("last", 2, has_last and not (combined and draft.build.keeps_runtime)),
        ("linear", 1.5, has_last and view.scalar in WORDS and not construct.has("distribute")),
    ]
    return {role: weight for role, weight, allowed in possible if allowed}


def _give_role(
    draft: Draft, construct: Construct, nest: Nest, iteration: Iteration, view: View, role: str
) -> None:
    counter, trips = nest.index.name, max(nest.index.extent, 1)
    match role:
        case "read":
            iteration.scope = iteration.scope.reading(view)
        case "slice":
            iteration.scope = iteration.scope.owning(_slice(draft, view, counter, trips))
        case "halves":
            half = view.length // 2
            read, written = draft.sample([view.part("0", half), view.part(str(half), half)], 2)
            mine = _slice(draft, written, counter, trips)
            iteration.scope = iteration.scope.reading(read).owning(mine)
        case "chain":
            distance = min(view.length - trips, draft.pick(2, 8, 32, 40))
            construct.clauses.append(f"safelen({distance})")
            construct.has_safelen = True
            earlier, mine = view.part(counter, 1), view.part(f"{counter} + {distance}", 1)
            iteration.scope = replace(iteration.scope.owning(mine), wanted=earlier)
        case "reduce":
            reduction = _reduction(draft, view)
            _add_reduction(construct, reduction)
            iteration.accumulate(reduction)
        case "atomic":
            iteration.accumulate(_atomic(draft, view))
        case "last":
            construct.clauses.append(f"lastprivate({view.variable})")
            iteration.define(draft, view)
        case "linear":
            step = draft.randint(1, 5)
            construct.clauses.append(f"linear({view.variable}: {step})")
            iteration.last.append(f"{view.variable} += {step};\n")
            iteration.scope = iteration.scope.reading(view)


def _slice(draft: Draft, view: View, counter: str, trips: int) -> View:
    """The part of `view` for one of `trips` iterations: a row or a column."""
    length = view.length // trips
    turn = f"({trips - 1} - {counter})" if draft.chance(0.15) else counter
    if length == 1 or draft.chance(0.4):
        return view.part(turn, length, trips)
    return view.part(f"{turn} * {draft.number(length)}", length)
