"""What all generators share: indented text, fresh names, random locations and scalar arithmetic."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

BINARY_OPS = ("addi", "addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "divsi", "remsi", "shli")
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "uge")
CONSTANTS = (0, 0, 1, 1, 2, 3, 4, 7, 16, -1)
MODULE = '"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"'


@dataclass(frozen=True)
class Program:
    """A module, and the passes to run on it as `aref-opt` flags."""

    text: str
    passes: tuple[str, ...]
    next_passes: tuple[str, ...] = ()
    """Those that follow in Triton's own pipeline, and so must accept the result."""


class Writer:
    """Writes one function. Every choice comes from `rng`, so a seed names a program."""

    def __init__(self, rng: random.Random, release: str) -> None:
        self.rng = rng
        self.release = release
        self.lines: list[str] = []
        self.depth = 2
        self.integers = ["%n", "%m"]
        self.names = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh(self) -> str:
        self.names += 1
        return f"%v{self.names}"

    def location(self) -> str:
        place = f'"kernel.py":{self.rng.randint(1, 40)}:{self.rng.randint(0, 8)}'
        named = f' loc("x{self.rng.randint(0, 9)}"({place}))'
        return self.rng.choice(("", "", f" loc({place})", f" loc({place})", named, " loc(unknown)"))

    def line(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    def op(self, text: str) -> None:
        self.line(text + self.location())

    def value(self, text: str) -> str:
        name = self.fresh()
        self.op(f"{name} = {text}")
        return name

    @contextmanager
    def region(self, *arguments: str) -> Iterator[None]:
        """Indents, and forgets on the way out the integers defined inside."""
        visible = len(self.integers)
        self.integers.extend(arguments)
        self.depth += 1
        yield
        self.depth -= 1
        del self.integers[visible:]

    def integer(self) -> str:
        """Some visible i32, more often a recent one, so that chains form."""
        usable = self.usable_integers()
        return self.rng.choice(usable[-4:] if self.chance(0.6) else usable)

    def usable_integers(self) -> list[str]:
        return self.integers

    def condition(self, attributes: str = "") -> str:
        predicate = self.rng.choice(PREDICATES)
        return self.value(f"arith.cmpi {predicate}, {self.integer()}, {self.integer()}{attributes} : i32")

    def arithmetic(self, attributes: str = "") -> None:
        """One or two scalar ops that may well be foldable, dead or repeated."""
        left, right, name = self.integer(), self.integer(), self.rng.choice(BINARY_OPS)
        kind = self.rng.random()
        if kind < 0.3:
            texts = [f"arith.constant{attributes} {self.rng.choice(CONSTANTS)}"]
        elif kind < 0.4:
            texts = [f"arith.select {self.condition(attributes)}, {left}, {right}{attributes}"]
        else:
            orders = [(left, right), self.rng.choice(((left, right), (right, left)))]
            texts = [f"arith.{name} {a}, {b}{attributes}" for a, b in orders[: 1 + self.chance(0.25)]]
        self.integers.extend([self.value(f"{text} : i32") for text in texts])

    def use(self, values: Sequence[tuple[str, str]], attributes: str = "") -> None:
        """An op of no known dialect, which keeps `values` (name and type) alive."""
        names, types = (", ".join(column) for column in zip(*values, strict=True))
        self.op(f'"test.use"({names}){attributes} : ({types}) -> ()')

    def module(self, aliases: str, arguments: Sequence[str] = ()) -> str:
        signature = ", ".join(("%n: i32", "%m: i32", *arguments))
        head = f"{aliases}module attributes {{{MODULE}}} {{\n  tt.func @kernel({signature}) {{"
        return "\n".join((head, *self.lines, "    tt.return", "  }", "}", ""))
