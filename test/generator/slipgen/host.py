# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The grammar of host code: data, maps and launches."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from slipgen.builds import Build
from slipgen.device import PARALLEL_LOOPS, TEAMS_LOOPS, DeviceGrammar
from slipgen.directives import Construct
from slipgen.draft import Draft
from slipgen.expressions import condition, expression
from slipgen.loops import loop_nest
from slipgen.scalars import ELEMENTS, UINT, Scalar
from slipgen.scope import Level, Scope, View
from slipgen.tree import Code, Node, about, braces, join, optional, pragma


class Residence(Enum):
    HOST = auto()
    DEVICE = auto()  # The host's copy may be stale.
    BOTH = auto()  # Nothing may write it.


@dataclass(frozen=True)
class Variable:
    name: str
    views: tuple[View, ...]
    """One for each member."""
    is_pointer: bool = False

    @property
    def is_array(self) -> bool:
        return self.views[0].is_array

    @property
    def whole(self) -> str:
        return f"{self.name}[:{self.views[0].length}]" if self.is_array else self.name


Residences = dict[Variable, Residence]


def generate(seed: int) -> Node:
    """Functions, of which `run` returns a checksum."""
    return _HostGrammar(Draft(seed, Build.of_seed(seed))).program()


class _HostGrammar:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.declarations: list[Code] = []
        self.launches = draft.weighted({1: 15, 2: 4, 3: 1})

    def program(self) -> Node:
        draft = self.draft
        variables = [self._array(draft.randint(300, 2600)) for _ in range(2)]
        variables.append(self._array(draft.pick(1, 5, 16, 33, 100, 256)))
        variables += [self._scalar() for _ in range(2)]
        if draft.chance(0.3):
            variables.append(self._record())
        scope = self._constants()
        steps = []
        while self.launches > 0:
            steps.append(optional(self._step(scope, dict.fromkeys(variables, Residence.HOST))))
        checks = [self._for_each_element(each, "sum = mix(sum, {element});") for each in variables]
        body = [*draft.hidden.values(), *self.declarations, *steps, "ulong sum = 0;\n", *checks]
        run = join("ulong run() ", braces(*body, "return sum;\n"))
        return join(*draft.functions, run)

    # Data.

    def _constants(self) -> Scope:
        draft = self.draft
        name = draft.name("c", "uint ")
        self.declarations.append(
            about(name, f"uint {name} = {draft.number(draft.randrange(99))};\n")
        )
        scope = Scope(Level.PLAIN, (View.of_scalar(name, UINT),))
        if draft.chance(0.8):
            return scope
        closure = draft.name("g")
        value = expression(draft, scope, UINT)
        definition = [f"auto {closure} = [=](uint x) {{ return x * 3 + ", value, "; };\n"]
        self.declarations.append(about(closure, *definition))
        return replace(scope, closures=(closure,))

    def _declare(self, variable: Variable, declaration: str) -> Variable:
        self.declarations += [about(variable.name, declaration), self._reset(variable)]
        return variable

    def _scalar(self) -> Variable:
        scalar = self.draft.choice(ELEMENTS)
        name = self.draft.name("s", f"{scalar.name} &")
        variable = Variable(name, (View.of_scalar(name, scalar),))
        return self._declare(variable, f"{scalar.name} {name};\n")

    def _members(self) -> tuple[str, dict[str, Scalar]]:
        members = {member: self.draft.choice(ELEMENTS) for member in ("first", "second")}
        return f"Pair<{', '.join(each.name for each in members.values())}>", members

    def _record(self) -> Variable:
        record, members = self._members()
        name = self.draft.name("r", f"{record} &")
        views = tuple(View((f"{name}.{member}",), scalar) for member, scalar in members.items())
        return self._declare(Variable(name, views), f"{record} {name};\n")

    def _array(self, length: int) -> Variable:
        draft = self.draft
        if draft.chance(0.12):
            element, members = self._members()
            name = draft.name("a", f"{element} *")
            views = tuple(
                View((f"{name}[{{}}].{member}",), scalar, length)
                for member, scalar in members.items()
            )
        else:
            scalar = draft.choice(ELEMENTS)
            element, name = scalar.name, draft.name("a", f"{scalar.name} *")
            views = (View.of_array(name, scalar, length),)
        if draft.chance(0.3):
            declaration = f"{draft.pick('', '', 'static ')}{element} {name}[{length}];\n"
            return self._declare(Variable(name, views), declaration)
        declaration = f"{element} *{name} = new {element}[{draft.number(length)}];\n"
        variable = self._declare(Variable(name, views, is_pointer=True), declaration)
        if len(views) > 1 or draft.chance(0.7):
            return variable
        alias, shift = draft.name("q", f"{element} *"), draft.pick(0, draft.randrange(length))
        self.declarations.append(about(alias, f"{element} *{alias} = hide({name} + {shift});\n"))
        spellings = (*views[0].spellings, f"{alias}[{{}} - {shift}]")
        return replace(variable, views=(replace(views[0], spellings=spellings),))

    def _for_each_element(self, variable: Variable, statement: str) -> Code:
        loop = f"for (uint i = 0; i < {variable.views[0].length}; i++) " * variable.is_array
        lines = []
        for view in variable.views:
            salt = self.draft.randrange(1000)
            value = view.scalar.convert(f"mix({salt}, {'i' if loop else 0})")
            element = view.spellings[0].format("i")
            lines.append(f"{loop}{statement.format(element=element, value=value)}\n")
        return about(variable.name, *lines)

    def _reset(self, variable: Variable) -> Code:
        return self._for_each_element(variable, "{element} = {value};")

    # Statements.

    def _step(self, scope: Scope, residences: Residences) -> Code:
        """At least one launch."""
        draft = self.draft
        match draft.randrange(10) if scope.depth < 2 else None:
            case 0 | 1:
                nest = loop_nest(draft, scope, draft.randint(2, 3), exact=True)
                return nest.around(self._steps(nest.body_scope, residences))
            case 2:
                return self._data_region(scope.deeper(), residences)
        self.launches -= 1
        launch = optional(self._launch(scope, residences))
        return join(launch, optional(self._access(scope, residences)) if draft.chance(0.4) else "")

    def _steps(self, scope: Scope, residences: Residences) -> Code:
        steps = [self._step(scope, residences)]
        while self.launches > 0 and self.draft.chance(0.7):
            steps.append(self._step(scope, residences))
        return join(*map(optional, steps))

    def _data_region(self, scope: Scope, residences: Residences) -> Code:
        draft = self.draft
        moved = {
            variable: draft.pick(Residence.DEVICE, Residence.DEVICE, Residence.BOTH)
            for variable, residence in residences.items()
            if residence is Residence.HOST and variable.is_array and draft.chance(0.7)
        }
        body = braces(self._steps(scope, residences | moved))
        for variable, residence in moved.items():
            written, whole = residence is Residence.DEVICE, variable.whole
            if draft.chance(0.6):
                start = pragma(f"target data map({'tofrom' if written else 'to'}: {whole})")
                end: Code = ""
            else:
                start = pragma(f"target enter data map(to: {whole})")
                end = pragma(f"target exit data map({'from' if written else 'release'}: {whole})")
            body = braces(about(variable.name, start), body, about(variable.name, end))
        return body

    def _access(self, scope: Scope, residences: Residences) -> Code:
        """Host code that reads one variable and writes another."""
        source, target = self.draft.sample(list(residences), 2)
        if residences[target] is Residence.BOTH:
            return ""
        stale = [each for each in (source, target) if residences[each] is Residence.DEVICE]
        inner = replace(scope, readable=source.views, owned=target.views, wanted=source.views[0])
        return join(
            *(about(each.name, pragma(f"target update from({each.whole})")) for each in stale),
            DeviceGrammar(self.draft, 1).block(inner),
            *(about(each.name, pragma(f"target update to({each.whole})")) for each in stale),
        )

    def _launch(self, host: Scope, residences: Residences) -> Code:
        draft = self.draft
        loops = TEAMS_LOOPS | {name: weight / 3 for name, weight in PARALLEL_LOOPS.items()}
        directive = draft.weighted(loops | {"simd": 2, "teams": 5, "parallel": 3, "": 3})
        target = Construct("target")
        scope, after = replace(host, level=Level.TEAM, depth=0), []
        output = None
        for variable in draft.sample(list(residences), draft.randint(3, len(residences))):
            fresh = residences[variable] is Residence.HOST and len(variable.views) == 1
            if fresh and variable.is_array and directive in loops and not output:
                output = variable if draft.chance(0.2) else None
                if output:
                    continue
            scope = self._map(target, scope, variable, residences[variable])

        grammar = DeviceGrammar(draft, draft.pick(1, 1, 2, 2, 3, 3, 5))
        match directive:
            case "":
                inner = Construct("", body=braces(grammar.block(scope)))
            case "teams":
                inner = grammar.teams_region(scope)
            case "parallel":
                inner = grammar.parallel_region(scope)
            case _:
                view = output.views[0].without_aliases() if output else None
                inner = grammar.loop(scope, directive, output=view)
        if output:
            kind = draft.pick("from", "from", "from", "to", "alloc")
            target.clauses.append(f"map({kind}: {output.name}[:{draft.number(inner.iterations)}])")
            if kind != "from":
                # Only sequential execution sees what the kernel wrote.
                after.append(self._reset(output))

        may_stay = draft.build.has_fallback and set(residences.values()) == {Residence.HOST}
        if may_stay and draft.chance(0.08):
            target.clauses.append(optional("if(target: ", condition(draft, host), ")"))
        if draft.build.defers and draft.chance(0.3):
            target.clauses.append(optional("nowait"))
            after.insert(0, pragma("taskwait"))
        target.declarations, inner.declarations = inner.declarations, []
        # clang has every thread run every iteration of a `teams loop` that stands apart.
        if directive and (directive == "teams loop" or draft.chance(0.75)):
            target.directive += f" {directive}"
            target.clauses += inner.clauses
            target.body = inner.body
        else:
            target.body = inner.statement()
        return join(target.statement(), *after)

    def _map(
        self, target: Construct, scope: Scope, variable: Variable, residence: Residence
    ) -> Scope:
        """Adds a clause for the variable, and returns the scope with the rights that it gives."""
        draft = self.draft
        written = residence is not Residence.BOTH and (not scope.owned or draft.chance(0.6))
        views, item = variable.views, variable.whole
        length = views[0].length
        if length > 1 and draft.chance(0.15):
            start = draft.randrange(length // 2)
            length = draft.randint(length // 2, length - start)
            item = f"{variable.name}[{draft.number(start)}:{draft.number(length)}]"
            # An alias may point outside the section.
            views = tuple(view.without_aliases().part(str(start), length) for view in views)
        elif variable.is_array and draft.chance(0.5):
            item = f"{variable.name}[:{draft.number(length)}]"
        clauses = [f"map({'tofrom' if written else 'to'}: {item})"] * 3 + [f"map({item})"]
        if residence is not Residence.HOST:
            clauses.append("")
        elif not variable.is_pointer:
            is_scalar = len(views) == 1 and not variable.is_array
            clauses += [""] * (2 if not (is_scalar and written) else 0)
            if not written and length <= 256:
                clauses += [f"firstprivate({variable.name})"] * 2
        else:
            clauses.append(f"map(always, tofrom: {item})")
        target.clauses.append(about(variable.name, draft.choice(clauses)))
        return scope.owning(*views) if written else scope.reading(*views)
