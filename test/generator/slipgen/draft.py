# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The state of one program while it is being generated."""

from random import Random
from typing import TypeVar

from slipgen.builds import Build
from slipgen.scalars import INT, Scalar
from slipgen.tree import Code, about

T = TypeVar("T")


class Draft(Random):
    def __init__(self, seed: int, build: Build) -> None:
        super().__init__(seed)
        self.build = build
        self.functions: list[Code] = []
        self.hidden: dict[str, Code] = {}
        """The declarations of numbers that the compiler cannot know."""
        self.parameters: dict[str, str] = {}
        """For each name, how a function would take it."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *choices: T) -> T:
        return self.choice(choices)

    def weighted(self, weights: dict[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def name(self, letter: str, parameter_type: str = "") -> str:
        name = f"{letter}{len(self.parameters)}"
        self.parameters[name] = parameter_type + name
        return name

    def number(self, value: int, scalar: Scalar = INT) -> str:
        """A constant, or a variable that has its value at run time."""
        if self.chance(0.5):
            return scalar.literal(value)
        name = self.name("n", f"{scalar.name} ")
        self.hidden[name] = about(name, f"{scalar.name} {name} = hide({scalar.literal(value)});\n")
        return name
