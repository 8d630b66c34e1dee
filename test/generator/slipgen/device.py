# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The grammar of device code."""

import re
from collections.abc import Callable
from dataclasses import replace

from slipgen.directives import Construct, tuned_construct
from slipgen.draft import Draft
from slipgen.expressions import accumulation, assignment, condition, expression, modification
from slipgen.loops import loop_nest, strided_loop, trip_count
from slipgen.scalars import ELEMENTS, INT, UINT
from slipgen.scope import Index, Level, Scope, View
from slipgen.sharing import deal, share_loop, share_region
from slipgen.tree import Code, Node, about, braces, join, names_in, optional, pragma, render

TEAMS_LOOPS = {
    "teams distribute parallel for": 8.0,
    "teams distribute": 9,
    "teams distribute parallel for simd": 1.5,
    "teams distribute simd": 1.5,
    "teams loop": 2,
}
PARALLEL_LOOPS = {"parallel for": 6.0, "parallel for simd": 1, "parallel loop": 1}

# These bound a kernel's size and the simulator's time.
_MAX_DEPTH = 5
_MAX_REGION_REPEATS = 150
_BY_THREAD = ("omp_get_thread_num()", "omp_get_num_threads()")
_BY_TEAM = ("omp_get_team_num()", "omp_get_num_teams()")


def _misleads_clang(local: str, uses: str) -> bool:
    """If a local's address escapes, clang takes it for its own copy in a `simd` reduction."""
    reduction = rf"omp (simd|loop bind).*reduction\(\S+ {local}\b"
    # To name a section of an array takes its address too.
    escape = rf"omp parallel|\[&\]|\bf\d|{reduction}\["
    return bool(re.search(reduction, uses) and re.search(escape, uses))


class DeviceGrammar:
    def __init__(self, draft: Draft, constructs: int) -> None:
        self.draft = draft
        self.fuel = constructs
        """How many more compound statements there may be."""

    # Code that one agent runs.

    def block(self, scope: Scope) -> Code:
        count = self.draft.pick(1, 1, 1, 2, 2) if self.fuel > 0 else 1
        return join(*(optional(self._statement(scope)) for _ in range(count)))

    def _statement(self, scope: Scope) -> Code:
        if not scope.owned and not scope.accumulators:
            return ""
        rules: dict[Callable[[Scope], Code], float] = {self._effects: 3}
        if self.fuel > 0 and scope.depth < _MAX_DEPTH:
            rules |= {self._local: 2, self._for: 1.2, self._if: 1, self._call: 1, self._lambda: 0.3}
            if scope.level is not Level.PLAIN:
                rules[self._simd] = 0.2 if scope.level is Level.LANE else 1
            # The runtime mishandles nested regions.
            if scope.level is Level.THREAD and not self.draft.build.keeps_runtime:
                rules[self._parallel] = 0.4
            if scope.level is Level.TEAM and scope.repeats <= _MAX_REGION_REPEATS:
                rules |= {self._parallel: 9, self._local: 7, self._simd: 4}
        rule = self.draft.weighted(rules)
        self.fuel -= rule != self._effects
        return rule(scope)

    def _effects(self, scope: Scope) -> Code:
        draft = self.draft
        effects = [accumulation(draft, scope, each) for each in scope.accumulators]
        for view in draft.sample(scope.owned, min(len(scope.owned), draft.pick(1, 2))):
            # Overwriting hides earlier results, so it is the rarer kind.
            effect = assignment if view.is_array and draft.chance(0.3) else modification
            effects.append(effect(draft, scope, view))
        return join(*map(optional, draft.sample(effects, min(len(effects), 2))))

    def _local(self, scope: Scope) -> Code:
        """Declares a variable, computes it, and uses it."""
        draft, scalar = self.draft, self.draft.choice(ELEMENTS)
        if draft.chance(0.55):
            name = draft.name("t", f"{scalar.name} &")
            view = View.of_scalar(name, scalar)
            start = join(f"{scalar.name} {name};\n", assignment(draft, scope, view))
        else:
            name = draft.name("t", f"{scalar.name} *")
            lengths = (4, 32, 33, 64, 130) if scope.level is Level.TEAM else (2, 5)
            view = View.of_array(name, scalar, draft.choice(lengths))
            start = join(f"{scalar.name} {name}[{view.length}];\n", self._fill(scope, view))
        producer = replace(scope.reading(*scope.owned), owned=(view,), accumulators=())
        consumer = replace(scope.reading(view), wanted=view)
        while True:
            steps = join(optional(self._statement(producer)), optional(self._statement(consumer)))
            if not _misleads_clang(name, render(join(start, steps))):
                return braces(about(name, start), steps)

    def _fill(self, scope: Scope, view: View) -> Code:
        index = Index(self.draft.name("k"), view.length)
        name = index.name
        store = assignment(self.draft, scope.iterating(index, INT), view.part(name, 1))
        shared = scope.level is Level.TEAM and scope.repeats <= _MAX_REGION_REPEATS
        return join(
            optional(pragma("parallel for")) if shared and self.draft.chance(0.7) else "",
            f"for (int {name} = 0; {name} < {view.length}; {name}++) ",
            braces(store),
        )

    def _for(self, scope: Scope) -> Code:
        draft = self.draft
        limit = 4 if scope.level is Level.TEAM and draft.chance(0.7) else 40
        nest = loop_nest(draft, scope, trip_count(draft, scope, limit))
        body = self.block(nest.body_scope)
        leave = ["if (", condition(draft, nest.body_scope), ") break;\n"]
        return nest.around(body, optional(*leave) if draft.chance(0.15) else "")

    def _if(self, scope: Scope) -> Code:
        test, inner = condition(self.draft, scope), scope.deeper()
        then = braces(self.block(inner))
        otherwise = optional("else ", braces(self.block(inner))) if self.draft.chance(0.3) else ""
        return Node(["if (", test, ") ", then, otherwise], [then])

    def _lambda(self, scope: Scope) -> Code:
        body = self.block(replace(scope.deeper(), level=Level.PLAIN))
        return Node(["[&] {\n", body, "}();\n"], [braces(body)])

    def _call(self, scope: Scope, rule: Callable[[Scope], Code] | None = None) -> Code:
        """Moves code to a function, whose parameters have the names of their arguments."""
        draft = self.draft
        visible = set(draft.parameters)
        body = (rule or self.block)(replace(scope.deeper(), closures=(), orphaned=True))
        free = sorted(
            name
            for name in names_in(body) & (visible | set(draft.hidden))
            if not name.startswith("f")
        )
        parameters = Node([about(name, draft.parameters[name]) for name in free], separator=", ")
        arguments = Node([about(name, name) for name in free], separator=", ")
        name = draft.name("f")
        prefix = draft.pick("static", "inline", "[[gnu::noinline]]", "[[gnu::noinline]] static")
        definition = join(f"{prefix} void {name}(", parameters, ") ", braces(body))
        draft.functions.append(about(name, definition))
        if draft.build.keeps_runtime and draft.chance(0.4):
            name = f"hide(&{name})"
        return Node([f"{name}(", arguments, ");\n"], [braces(body)])

    def _simd(self, scope: Scope) -> Code:
        as_loop = scope.level is Level.TEAM and self.draft.chance(0.15)
        return self.loop(scope, "loop bind(thread)" if as_loop else "simd").statement()

    def _parallel(self, scope: Scope) -> Code:
        if self.draft.chance(0.4):
            return self.parallel_region(scope).statement()
        return self.loop(scope, self.draft.weighted(PARALLEL_LOOPS)).statement()

    # Loops whose iterations run at once.

    def loop(
        self, scope: Scope, directive: str, *, reduces: bool = True, output: View | None = None
    ) -> Construct:
        """The loop sets the first elements of `output`, one in each iteration."""
        draft = self.draft
        construct = tuned_construct(draft, scope, directive)
        main, trips = self._extent(scope, outermost=directive.endswith("distribute"))
        levels = draft.weighted({1: 15, 2: 4, 3: 1})
        if levels > 1:
            construct.clauses.append(f"collapse({levels})")
        trips = min(trips, output.length) if output else trips
        nest = loop_nest(draft, scope, trips, levels, exact=output is not None)
        if construct.has("loop"):
            level = Level.PLAIN
        elif construct.has("simd"):
            level = Level.LANE
        else:
            level = Level.THREAD if construct.has("for") else Level.TEAM
        iteration = share_loop(draft, construct, nest, level, main, reduces)
        if output:
            iteration.define(draft, output.part(nest.index.name, 1))
        construct.body = nest.around(*iteration.first, self.block(iteration.scope), *iteration.last)
        construct.iterations = nest.index.extent
        return construct

    def _loop_by_hand(self, scope: Scope, queries: tuple[str, str]) -> Code:
        main, trips = self._extent(scope, outermost=queries is _BY_TEAM)
        nest = strided_loop(self.draft, scope, trips, *queries)
        iteration = share_loop(self.draft, Construct(""), nest, scope.level, main, reduces=False)
        # Directly within teams, OpenMP allows few constructs.
        rule = self._parallel if queries is _BY_TEAM else self.block
        return nest.around(rule(iteration.scope))

    def _extent(self, scope: Scope, outermost: bool) -> tuple[View | None, int]:
        """What a loop is to write, and how many iterations suit that."""
        draft = self.draft
        main = draft.choice(scope.owned) if scope.owned else None
        limit = main.length if main and main.length > 1 else draft.pick(40, 300, 1500)
        if outermost and draft.chance(0.85):
            limit = min(limit // draft.pick(2, 20, 70, 150), _MAX_REGION_REPEATS // scope.repeats)
            limit = max(limit, 3)
        return main, trip_count(draft, scope, limit)

    # Code that every team, or every thread of a team, runs.

    def teams_region(self, scope: Scope) -> Construct:
        draft = self.draft
        construct = tuned_construct(draft, scope, "teams")
        league = share_region(draft, scope, construct)
        steps: list[Code] = []
        # Teams cannot wait for each other, so the rights are dealt once.
        for hand in deal(draft, league, draft.pick(1, 1, 2)):
            directive = draft.weighted(TEAMS_LOOPS).removeprefix("teams ")
            if draft.chance(0.15):
                steps.append(self._loop_by_hand(hand, _BY_TEAM))
            else:
                steps.append(self.loop(hand, directive, reduces=False).statement())
        construct.body = braces(*map(optional, steps))
        return construct

    def parallel_region(self, scope: Scope) -> Construct:
        draft = self.draft
        construct = tuned_construct(draft, scope, "parallel")
        team = replace(share_region(draft, scope, construct), level=Level.THREAD)
        # Each thread has its own copy of this variable, and all copies have the same value.
        name = draft.name("t", "uint &")
        start = expression(draft, Scope(scope.level, scope.constants), UINT)
        declaration: Code = about(name, f"uint {name} = ", start, ";\n")
        if draft.chance(0.3):
            construct.declarations.append(declaration)
            construct.clauses.append(about(name, f"firstprivate({name})"))
            declaration = ""
        construct.body = braces(declaration, self._phases(team, View.of_scalar(name, UINT)))
        return construct

    def _phases(self, team: Scope, common: View) -> Code:
        """Steps of a whole team, each of which ends in a barrier."""
        count = self.draft.pick(1, 2, 2, 3) if self.fuel > 0 else 1
        return join(*(optional(self._step(team, common)) for _ in range(count)))

    def _step(self, team: Scope, common: View) -> Code:
        draft = self.draft
        self.fuel -= 1
        # All threads must take the same path, so it cannot depend on what the team writes.
        uniform = team.without_effects().reading(common)
        match draft.randrange(12) if self.fuel > 0 else None:
            case 0 | 1:
                nest = loop_nest(draft, team, trip_count(draft, team, 4))
                return nest.around(self._phases(nest.body_scope, common))
            case 2:
                body = braces(self._phases(team.deeper(), common))
                return Node(["if (", condition(draft, uniform), ") ", body], [body])
            case 3:
                return self._call(team, lambda inner: self._phases(inner, common))
            case 4:
                setter = assignment(draft, uniform.reading(*team.owned), common)
                return join(setter, pragma("barrier"))
        return self._phase(team, common)

    def _phase(self, team: Scope, common: View) -> Code:
        draft = self.draft
        *others, last = deal(draft, team, draft.pick(1, 1, 1, 2))
        steps: list[Code] = []
        if draft.chance(0.3):
            steps.append(optional(modification(draft, last.without_effects(), common)))
        steps += [optional(self._work(hand.reading(common), False)) for hand in others]
        return join(*steps, self._work(last.reading(common), True))

    def _work(self, scope: Scope, waits: bool) -> Code:
        """Something that a team does once."""
        draft = self.draft
        barrier = pragma("barrier") if waits else ""
        weights = {"for": 9.0, "for simd": 1, "single": 2, "sections": 1, "master": 2, "hand": 1.5}
        match kind := draft.weighted(weights | {"loop": 0 if scope.orphaned else 0.7}):
            case "hand":
                return join(optional(self._loop_by_hand(scope, _BY_THREAD)), barrier)
            case "master":
                guards: list[Code] = [pragma("master"), pragma("masked"), f"if (!{_BY_THREAD[0]}) "]
                return join(draft.choice(guards), braces(self.block(scope.deeper())), barrier)
            case "loop":
                return self.loop(scope, kind).statement()
            case "single":
                construct = Construct(kind, body=braces(self.block(scope.deeper())))
            case "sections":
                hands = deal(draft, scope.deeper(), draft.randint(1, 3))
                sections = [join(pragma("section"), braces(self.block(hand))) for hand in hands]
                construct = Construct(kind, body=braces(*sections))
            case _:
                construct = self.loop(scope, kind)
        if waits and draft.chance(0.7):
            return construct.statement()
        construct.clauses.append("nowait")
        return join(construct.statement(), barrier)
