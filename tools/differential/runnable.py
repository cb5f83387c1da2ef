"""Aref programs that end, and that record each tile which a consumer receives.

Every load takes the next rows of one random matrix, so no two tiles are alike. Every consumer folds what it receives
into a block of its own in an output array, in a way that depends on the order.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from partitioned import ALIASES, PARTITIONS, Aref, Ids, Partitioned, array, descriptor_aliases
from writer import Program, Writer

SIDE = 128
PARAMETERS = (
    "%d: !desc",
    "%g: !row_desc",
    "%halves: !desc",
    "%sums: !sum_desc",
    "%counters: !tt.ptr<i32>",
)


@dataclass(frozen=True)
class Runnable:
    program: Program
    arguments: tuple[str, ...]
    """For `aref-run`."""


class Recording(Writer):
    """Makes tiles and records them. Its ops take their attributes from `at`."""

    def __init__(self, rng: random.Random, release: str) -> None:
        super().__init__(rng, release)
        self.counters = 0
        self.blocks = {"!halves": 0, "!sums": 0}

    def constant(self, number: int, at: str) -> str:
        return self.value(f"arith.constant{at} {number} : i32")

    def counter(self, at: str) -> str:
        """The address of an integer that nothing else uses."""
        self.counters += 1
        return self.value(f"tt.addptr %counters, {self.constant(self.counters - 1, at)}{at} : !tt.ptr<i32>, i32")

    def place(self, at: str) -> tuple[str, str]:
        """A row that is one further each time, and a column that no other load has."""
        add = f"tt.atomic_rmw add, relaxed, gpu, {self.counter(at)}, %c1{at} : (!tt.ptr<i32>, i32) -> i32"
        return self.value(add), self.constant(self.counters, at)

    def next_tile(self, at: str) -> str:
        return self.value(f"tt.descriptor_load %d[{', '.join(self.place(at))}]{at} : !desc -> !halves")

    def record(self, value: str, kind: str, at: str) -> None:
        if kind == "i32":
            self.op(f"tt.store {self.counter(at)}, {value}{at} : !tt.ptr<i32>")
            return
        descriptor = "!desc" if kind == "!halves" else "!sum_desc"
        block = f"%{kind[1:]}[{self.constant(SIDE * self.blocks[kind], at)}, %c0]"
        self.blocks[kind] += 1
        old = self.value(f"tt.descriptor_load {block}{at} : {descriptor} -> {kind}")
        new = self.value(f"arith.subf {value}, {old}{at} : {kind}")
        self.op(f"tt.descriptor_store {block}, {new}{at} : {descriptor}, {kind}")

    def prologue(self) -> None:
        for name, constant in (("c0", "0 : i32"), ("c1", "1 : i32"), ("c3", "3 : i32"), ("true", "true")):
            self.op(f"%{name} = arith.constant {constant}")
        self.op("%zeros = arith.constant dense<0.0> : !sums")
        self.op(f"%offsets = tt.make_range {{start = 0 : i32, end = {SIDE} : i32}} : !offsets")

    def finish(self, passes: Sequence[str]) -> Runnable:
        aliases = ALIASES + descriptor_aliases(self.release)
        if self.release == "3.4":
            aliases = aliases.replace("colStride = 1", "unpacked = true")
        halves, sums = (f"{SIDE * max(count, 1)},{SIDE}" for count in self.blocks.values())
        scalars = [str(self.rng.randint(1, 4)) for _ in "nm"]
        arrays = ["random:f16[256,256]"] * 2 + [f"zeros:f16[{halves}]", f"zeros:f32[{sums}]"]
        program = Program(self.module(aliases, PARAMETERS), tuple(passes))
        return Runnable(program, (*scalars, *arrays, f"zeros:i32[{self.counters}]"))


class Annotated(Recording, Partitioned):
    """The programs of the lowering suite, with the same partitions at the ends of a ring wherever it is used."""

    def __init__(self, rng: random.Random, release: str) -> None:
        super().__init__(rng, release)
        self.ends: dict[Aref, Ids] = {}

    def arithmetic(self, attributes: str = "") -> None:
        """Integers stay small, since loops count up to them."""
        name = self.rng.choice(("addi", "subi", "xori", "maxsi"))
        value = self.value(f"arith.{name} {self.integer()}, {self.integer()}{attributes} : i32")
        self.integers.append(self.value(f"arith.andi {value}, %c3{attributes} : i32"))

    def use(self, values: Sequence[tuple[str, str]], attributes: str = "") -> None:
        for value, kind in values:
            self.record(value, kind, attributes)

    def enter(self, side: str, aref: Aref, ids: Ids) -> tuple[list[str], str]:
        views, token = super().enter(side, aref, ids)
        if side == "put" and aref.in_tmem:
            self.value(
                f"ttng.tmem_store %zeros, {self.buffer(token, ids)}[], %true{self.at(ids)} : !sums -> {aref.slot()}"
            )
        return views, token

    def fill(self, aref: Aref, view: str, how: str, ids: Ids) -> None:
        at = self.at(ids)
        if how == "none":
            self.op(f"ttg.local_store {self.next_tile(at)}, {view}{at} : !halves -> {aref.slot()}")
        else:
            self.load_into(aref, view, at, *self.place(at))

    def consume(self, aref: Aref, ids: Ids) -> None:
        views, token = self.enter("get", aref, ids)
        loaded = [(self.load(aref, view, ids), "!halves") for view in views]
        self.exit("get", aref, token, ["none"], ids)
        for partition in ids:
            self.use(loaded, self.at([partition]))

    def transfer(self) -> None:
        (aref, how), is_new = self.some_ring()
        producer, *consumers = self.ends.setdefault(aref, self.rng.sample(PARTITIONS, self.rng.choice((2, 2, 3, 4))))
        self.produce(aref, how, [producer])
        if self.release == "3.9" and is_new and self.chance(0.2):
            self.consume(self.rings.pop()[0], consumers)
            return
        for consumer in consumers:
            self.consume(aref, [consumer])

    def accumulator_readers(self) -> Ids:
        return self.ends.setdefault(self.accumulator, super().accumulator_readers())

    def while_loop(self, body: Callable[[], None], attributes: Sequence[str]) -> None:
        """It counts its trips up to `%n`."""
        carried = [("i32", PARTITIONS), *self.carried()]
        before, after = [self.fresh() for _ in carried], [self.fresh() for _ in carried]
        types, at = ", ".join(kind for kind, _ in carried), f" {{ttg.partition = {array(PARTITIONS)}}}"
        starts = ", ".join(map(" = ".join, zip(before, ["%c0", *self.initial(carried[1:])], strict=True)))
        results = self.open(carried, f"scf.while ({starts}) : ({types}) -> ({types})")
        with self.collecting() as ids:
            with self.region():
                goes_on = self.value(f"arith.cmpi slt, {before[0]}, %n{self.at(PARTITIONS)} : i32")
                self.op(f"scf.condition({goes_on}){at} {', '.join(before)} : {types}")
            self.line("} do {")
            self.line(f"^bb0({', '.join(f'{name}: {kind}' for name, (kind, _) in zip(after, carried, strict=True))}):")
            with self.region():
                self.bind(carried, after)
                body()
                trips = self.value(f"arith.addi {after[0]}, %c1{self.at(PARTITIONS)} : i32")
                self.op(f"scf.yield{at} {', '.join([trips, *self.current(carried[1:])])} : {types}")
        self.close(carried, ids, attributes, "attributes ")
        self.bind(carried, results)


@dataclass(frozen=True)
class Ring:
    aref: Aref
    producer: int
    consumers: Sequence[int]
    by_tma: bool


class Grouped(Recording):
    """An `nvws.warp_group` whose regions all run one loop, and in each trip use the rings in one order."""

    def __init__(self, rng: random.Random, release: str) -> None:
        super().__init__(rng, release)
        self.has_tokens = release != "3.4"
        self.groups = range(rng.randint(2, 4))

    def ring(self) -> Ring:
        aref = Aref(self.fresh(), self.rng.randint(1, 3), self.rng.randint(1, 2))
        buffers = [self.value(f"ttg.local_alloc : () -> {aref.ring}") for _ in range(aref.buffers)]
        self.op(f"{aref.name} = nvws.aref.create {', '.join(buffers)} : {aref.type}")
        producer, *consumers = self.rng.sample(self.groups, self.rng.randint(2, len(self.groups)))
        return Ring(aref, producer, consumers, self.has_tokens and self.chance(0.5))

    def visit(self, ring: Ring, side: str, trip: str) -> None:
        aref, slot = ring.aref, ring.aref.slot()
        views, token = [self.fresh() for _ in range(aref.buffers)], self.fresh()
        names, types = ", ".join(views), ", ".join([slot] * aref.buffers)
        by_tma = ring.by_tma and side == "put"
        if self.has_tokens:
            self.op(f"{names}, {token} = nvws.aref.{side}.enter {aref.name} : {aref.type} -> {types}, !token")
            ending = f", {token} [#nvws.async_op<{'tma_load' if by_tma else 'none'}>] : {aref.type}, !token"
        else:
            stage, phase = self.stage_and_phase(trip, aref.depth, side)
            self.op(f"{names} = nvws.aref.{side}.enter {aref.name}[{stage}, {phase}] : {aref.type} -> {types}")
            ending = f"[{stage}] : {aref.type}"
        for view in views:
            if side == "get":
                self.record(self.value(f"ttg.local_load {view} : {slot} -> !halves"), "!halves", "")
            elif by_tma:
                self.op(f"nvws.descriptor_load %d[{', '.join(self.place(''))}] 32768 {view} : !desc, i32, i32, {slot}")
            else:
                self.op(f"ttg.local_store {self.next_tile('')}, {view} : !halves -> {slot}")
        self.op(f"nvws.aref.{side}.exit {aref.name}{ending}")

    def stage_and_phase(self, trip: str, depth: int, side: str) -> tuple[str, str]:
        stage, lap = (
            self.value(f"arith.{name} {trip}, {self.constant(depth, '')} : i32") for name in ("remsi", "divsi")
        )
        shifted = self.value(f"arith.addi {lap}, {'%c1' if side == 'put' else '%c0'} : i32")
        return stage, self.value(f"arith.andi {shifted}, %c1 : i32")

    def group(self) -> None:
        rings = [self.ring() for _ in range(self.rng.randint(1, 3))]
        # With tokens, a ring may be used several times in a trip, and in the first trips only.
        more = self.rng.choices(rings, k=self.rng.randint(0, 2)) if self.has_tokens else []
        uses = [(ring, self.has_tokens and self.chance(0.3)) for ring in rings + more]
        trips = self.value("arith.addi %n, %m : i32")
        self.line("nvws.warp_group")
        for group in self.groups:
            self.line(f"partition{group} num_warps(4) {{")
            with self.region():
                self.loop(group, trips, uses)
                self.op("nvws.warp_group.return")
            self.line("}")

    def loop(self, group: int, trips: str, uses: Sequence[tuple[Ring, bool]]) -> None:
        trip = self.fresh()
        self.line(f"scf.for {trip} = %c0 to {trips} step %c1 : i32 {{")
        with self.region():
            for ring, is_conditional in uses:
                if group != ring.producer and group not in ring.consumers:
                    continue
                side = "put" if group == ring.producer else "get"
                if not is_conditional:
                    self.visit(ring, side, trip)
                    continue
                self.line(f"scf.if {self.value(f'arith.cmpi slt, {trip}, %n : i32')} {{")
                with self.region():
                    self.visit(ring, side, trip)
                self.line("}")
        self.line("}")


def generate(release: str, seed: int) -> Runnable:
    rng = random.Random(f"{release}/{seed}")
    if release == "3.4" or rng.random() < 0.25:
        grouped = Grouped(rng, release)
        grouped.prologue()
        grouped.group()
        return grouped.finish(["--nvws-lower-aref", "--nvws-lower-warp-group"])
    annotated = Annotated(rng, release)
    annotated.prologue()
    annotated.loops()
    return annotated.finish([f"--nvws-lower-aref=num-stages={rng.randint(1, 4)}"])
