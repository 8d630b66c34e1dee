# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Directives, and those of their clauses that cannot change a result."""

from dataclasses import dataclass, field

from slipgen.draft import Draft
from slipgen.expressions import condition
from slipgen.scope import Scope
from slipgen.tree import Code, Node, braces, join, optional, pragma

_THREAD_COUNTS = (1, 2, 7, 32, 33, 48, 64, 96, 100, 128, 160, 256)
_CHUNKS = (1, 1, 2, 3, 5, 32, 50, 128, 1000)


@dataclass
class Construct:
    directive: str
    clauses: list[Code] = field(default_factory=list)
    declarations: list[Code] = field(default_factory=list)
    """Of variables that only its clauses and its body use."""
    body: Code = ""
    iterations: int = 0
    has_safelen: bool = False

    def has(self, *leaves: str) -> bool:
        """Whether any of these is a word of the directive."""
        return any(leaf in self.directive.split() for leaf in leaves)

    def statement(self) -> Node:
        header = pragma(self.directive, *self.clauses) if self.directive else ""
        code = join(header, self.body)
        return braces(*self.declarations, code) if self.declarations else code


def tuned_construct(draft: Draft, scope: Scope, directive: str) -> Construct:
    construct = Construct(directive)
    fixed = Scope(scope.level, scope.constants)

    def add(probability: float, *clause: Code) -> bool:
        if chosen := draft.chance(probability):
            construct.clauses.append(optional(*clause))
        return chosen

    if construct.has("teams"):
        # Without a trip count, the default grid takes long to simulate.
        often = 0.8 if directive == "teams" else 0.3
        add(often, f"num_teams({draft.number(draft.pick(1, 2, 3, 5, 8, 33))})")
        add(0.3, f"thread_limit({draft.number(draft.choice(_THREAD_COUNTS))})")
    if construct.has("distribute"):
        chunk = draft.pick("", f", {draft.number(draft.choice(_CHUNKS))}")
        add(0.2, f"dist_schedule(static{chunk})")
    whole_team = False
    if construct.has("parallel"):
        counted = add(0.25, f"num_threads({draft.number(draft.choice(_THREAD_COUNTS))})")
        # In an SPMD kernel, the runtime has every thread run a region whose condition is false.
        may_be_spmd = draft.build.keeps_runtime and scope.depth < 2
        conditional = add(0 if may_be_spmd else 0.1, "if(parallel: ", condition(draft, fixed), ")")
        whole_team = not counted and not conditional
    if construct.has("for"):
        chunk = draft.number(draft.choice(_CHUNKS))
        kinds = ["static", f"static, {chunk}", f"static, {chunk}"]
        if whole_team or not draft.build.keeps_runtime:
            kinds += ["dynamic", f"dynamic, {chunk}", draft.pick("guided", "auto", "runtime")]
        add(0.35, f"schedule({draft.choice(kinds)})")
    if construct.has("sections", "single", "master"):
        return construct
    if construct.has("parallel", "teams") and not construct.has("loop"):
        copied = draft.choice(scope.constants).variable if scope.constants else None
        if copied and not directive.startswith("distribute"):
            add(0.15, f"firstprivate({copied})")
    return construct
