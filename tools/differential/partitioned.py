"""Programs in the form of Triton 3.6 to 3.9: tokens, `ttg.partition` annotations and stages."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial

from writer import Program, Writer

ALIASES = """\
#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#flipped = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = true, elementBitWidth = 16}>
#smem = #ttg.shared_memory
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [2, 16], warpsPerCTA = [4, 1], order = [1, 0]}>
#lanes = #ttg.blocked<{sizePerThread = [1, 128], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#gather = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
!token = !ttg.async.token
!halves = tensor<128x128xf16, #rows>
!sums = tensor<128x128xf32, #lanes>
!offsets = tensor<128xi32, #ttg.slice<{dim = 0, parent = #gather}>>
"""
PARTITIONS = (0, 1, 2, 3)
MAX_DEPTH = 6
Ids = Sequence[int]


@dataclass(frozen=True)
class Aref:
    """A created aref: its name, its ring depth, and how many like buffers it holds."""

    name: str
    depth: int
    buffers: int = 1
    in_tmem: bool = False

    def memdesc(self, shape: str, suffix: str, encoding: str = "#tile") -> str:
        kind = "f32, #tmem, #ttng.tensor_memory" if self.in_tmem else f"f16, {encoding}, #smem"
        return f"!ttg.memdesc<{shape}x{kind}{suffix}>"

    @property
    def ring(self) -> str:
        return self.memdesc(f"{self.depth}x128x128", ", mutable")

    @property
    def type(self) -> str:
        return f"<[{', '.join([self.ring] * self.buffers)}]>"

    def slot(self, mutable: bool = True, encoding: str = "#tile") -> str:
        return self.memdesc("128x128", f"{', mutable' if mutable else ''}, {self.depth}x128x128", encoding)


def array(ids: Iterable[int]) -> str:
    return f"array<i32: {', '.join(map(str, sorted(ids)))}>"


class Partitioned(Writer):
    """One or more warp-specialised loops that pass tiles and an accumulator between partitions."""

    def __init__(self, rng: random.Random, release: str) -> None:
        super().__init__(rng, release)
        self.prelude: list[str] = []
        self.seen: list[set[int]] = [set()]
        self.rings: list[tuple[Aref, str]] = []
        self.accumulator = Aref("", 1, in_tmem=True)
        self.token = ""
        self.mma_partition = 1
        self.scheduled = False
        self.tag = 0
        self.owners: dict[str, Ids] = {}
        self.readers: Ids = PARTITIONS
        self.region_starts = [0]

    def usable_integers(self) -> list[str]:
        """Those that every reader has. Triton lets a value into a loop or branch only if all partitions have it."""
        outer, own = self.integers[: self.region_starts[-1]], self.integers[self.region_starts[-1] :]
        everywhere = [name for name in outer if len(self.owners.get(name, PARTITIONS)) == len(PARTITIONS)]
        return everywhere + [name for name in own if set(self.readers) <= set(self.owners.get(name, PARTITIONS))]

    @contextmanager
    def reading(self, ids: Ids) -> Iterator[None]:
        self.readers = ids
        yield
        self.readers = PARTITIONS

    def integer_for(self, ids: Ids) -> str:
        with self.reading(ids):
            return self.integer()

    def scalars(self) -> None:
        ids, known = self.some_partitions(), len(self.integers)
        with self.reading(ids):
            self.arithmetic(self.at(ids))
        self.owners.update(dict.fromkeys(self.integers[known:], ids))

    def at(self, ids: Ids, *more: str) -> str:
        """The attributes of an op that runs in the partitions `ids`; none stands for the root."""
        entries = list(more)
        if ids:
            self.seen[-1].update(ids)
            entries.append(f"ttg.partition = {array(ids)}")
            if len(self.seen) == 1:
                entries.append(f"ttg.warp_specialize.tag = {self.tag} : i32")
            elif self.scheduled:
                entries += [f"loop.{key} = {self.rng.randint(0, 2)} : i32" for key in ("cluster", "stage")]
        return f" {{{', '.join(entries)}}}" if entries else ""

    def some_partitions(self) -> Ids:
        return self.rng.sample(PARTITIONS, self.rng.choice((1, 1, 2, 3, 4)))

    def create(self, depth: int, buffers: int = 1, in_tmem: bool = False) -> Aref:
        aref = Aref(self.fresh(), depth, buffers, in_tmem)
        names = [self.fresh() for _ in range(buffers)]
        alloc = "ttng.tmem_alloc" if in_tmem else "ttg.local_alloc"
        self.prelude += [f"    {name} = {alloc} : () -> {aref.ring}{self.location()}" for name in names]
        self.prelude.append(f"    {aref.name} = nvws.aref.create {', '.join(names)} : {aref.type}{self.location()}")
        return aref

    def enter(self, side: str, aref: Aref, ids: Ids) -> tuple[list[str], str]:
        views, token = [self.fresh() for _ in range(aref.buffers)], self.fresh()
        types = ", ".join([aref.slot(side == "put" or aref.in_tmem)] * aref.buffers)
        enter = f"nvws.aref.{side}.enter {aref.name}{self.at(ids)}"
        self.op(f"{', '.join(views)}, {token} = {enter} : {aref.type} -> {types}, !token")
        return views, token

    def exit(self, side: str, aref: Aref, token: str, kinds: Sequence[str], ids: Ids) -> None:
        listed = ", ".join(f"#nvws.async_op<{kind}>" for kind in kinds)
        self.op(f"nvws.aref.{side}.exit {aref.name}, {token} [{listed}]{self.at(ids)} : {aref.type}, !token")

    def buffer(self, token: str, ids: Ids) -> str:
        aref = self.accumulator
        return self.value(f"nvws.aref.buffer {aref.name}, {token}{self.at(ids)} : {aref.type}, !token -> {aref.slot()}")

    def produce(self, aref: Aref, how: str, ids: Ids) -> None:
        views, token = self.enter("put", aref, ids)
        for view in views:
            self.fill(aref, view, how, ids)
        self.exit("put", aref, token, [how], ids)

    def fill(self, aref: Aref, view: str, how: str, ids: Ids) -> None:
        at, row, column = self.at(ids), self.integer_for(ids), self.integer_for(ids)
        if how == "none":
            self.op(f"ttg.local_store %tile, {view}{at} : !halves -> {aref.slot()}")
        else:
            self.load_into(aref, view, at, row, column)

    def load_into(self, aref: Aref, view: str, at: str, row: str, column: str) -> None:
        if self.chance(0.8):
            self.op(f"nvws.descriptor_load %d[{row}, {column}] 32768 {view}{at} : !desc, i32, i32, {aref.slot()}")
        else:
            types = f"!row_desc, !offsets, i32, {aref.slot()}"
            self.op(f"nvws.descriptor_gather %g[%offsets, {column}] 32768 {view}{at} : {types}")

    def maybe_transposed(self, aref: Aref, view: str, ids: Ids) -> tuple[str, str]:
        if self.chance(0.75):
            return view, aref.slot(False)
        flipped, at = aref.slot(False, "#flipped"), self.at(ids, "order = array<i32: 1, 0>")
        return self.value(f"ttg.memdesc_trans {view}{at} : {aref.slot(False)} -> {flipped}"), flipped

    def load(self, aref: Aref, view: str, ids: Ids) -> str:
        view, slot = self.maybe_transposed(aref, view, ids)
        return self.value(f"ttg.local_load {view}{self.at(ids)} : {slot} -> !halves")

    def consume(self, aref: Aref, ids: Ids) -> None:
        views, token = self.enter("get", aref, ids)
        loaded = [(self.load(aref, view, ids), "!halves") for view in views]
        self.exit("get", aref, token, ["none"], ids)
        if self.chance(0.9):
            self.use(loaded, self.at(ids))

    def some_ring(self) -> tuple[tuple[Aref, str], bool]:
        """A ring with the way that it is filled, and whether it is new."""
        if self.rings and not self.chance(0.6):
            return self.rng.choice(self.rings), False
        how = self.rng.choice(("none", "tma_load"))
        depth = 1 if how == "tma_load" and self.chance(0.9) else self.rng.randint(1, 3)
        self.rings.append((self.create(depth, self.rng.choice((1, 1, 2))), how))
        return self.rings[-1], True

    def transfer(self) -> None:
        """One producer and up to three consumers, on a new ring or one that is in use."""
        (aref, how), is_new = self.some_ring()
        producer, *consumers = self.rng.sample(PARTITIONS, self.rng.choice((2, 2, 3, 4)))
        self.produce(aref, how, [producer])
        if self.release == "3.9" and is_new and self.chance(0.2):
            # One get in several partitions. They could not agree on the stage if one of them had another.
            self.consume(self.rings.pop()[0], consumers)
            return
        for consumer in consumers:
            with self.without_accumulator():
                self.maybe_nested(partial(self.consume, aref, [consumer]))

    def multiply(self) -> None:
        """Two tiles, which Triton may combine into one aref, feed an MMA."""
        ids, producer = [self.mma_partition], self.rng.choice((2, 2, 3))
        arefs = [self.create(1), self.create(1)]
        for aref in arefs:
            how = "tma_load" if self.chance(0.85) else "none"
            self.produce(aref, how, [producer if self.chance(0.85) else 0])
        held = [(aref, *self.enter("get", aref, ids)) for aref in self.rng.sample(arefs, 2)]
        (a, a_type), (b, b_type) = [self.maybe_transposed(aref, views[0], ids) for aref, views, _ in held]
        also_loaded = self.chance(0.1)
        if also_loaded:
            self.use([(self.load(held[0][0], held[0][1][0], ids), "!halves")], self.at(ids))

        def mma() -> None:
            operands = f"{a}, {b}, {self.buffer(self.token, ids)}[], %true, %true{self.at(ids)}"
            self.value(f"ttng.tc_gen5_mma {operands} : {a_type}, {b_type}, {self.accumulator.slot()}")

        self.maybe_nested(mma, 0.08)
        for aref, _, token in self.rng.sample(held, 2):
            self.exit("get", aref, token, ["tc5mma"] + ["none"] * (also_loaded and aref is held[0][0]), ids)
        if self.chance(0.08):
            self.consume(self.rng.choice(arefs), [0])

    def drain(self, ids: Ids) -> None:
        _, token = self.enter("get", self.accumulator, ids)
        view, sums = self.buffer(token, ids), self.fresh()
        self.op(f"{sums}, {self.fresh()} = ttng.tmem_load {view}[]{self.at(ids)} : {self.accumulator.slot()} -> !sums")
        self.exit("get", self.accumulator, token, ["none"], ids)
        self.use([(sums, "!sums")], self.at(ids))

    def accumulator_readers(self) -> Ids:
        return (0, 3)[: self.rng.choice((1, 1, 1, 2))]

    def hand_over(self) -> None:
        """The accumulator goes to one or two readers, and the next slot is taken."""
        self.exit("put", self.accumulator, self.token, ["tc5mma"], [self.mma_partition])
        for reader in self.accumulator_readers():
            self.drain([reader])
        _, self.token = self.enter("put", self.accumulator, [self.mma_partition])

    def maybe_nested(self, body: Callable[[], None], probability: float = 0.15) -> None:
        if self.chance(probability):
            self.rng.choice((self.branch, self.loop))(body)
        else:
            body()

    def block(self) -> None:
        choices: list[Callable[[], None]] = [self.transfer, self.scalars] * 3
        choices += [self.nested_block] * 2 * (self.depth < MAX_DEPTH)
        steps = self.rng.choices(choices, k=self.rng.randint(not self.token, 3 if self.depth < 4 else 2))
        # Triton aborts on a token that a region only passes along, so that stays rare.
        if self.token and self.chance(0.98):
            steps += self.rng.choices((self.multiply, self.multiply, self.hand_over), k=self.rng.randint(1, 2))
        self.rng.shuffle(steps)
        for step in steps:
            step()

    def nested_block(self) -> None:
        with self.without_accumulator() if self.chance(0.5) else nullcontext():
            self.rng.choice((self.loop, self.loop, self.branch))(self.block)

    @contextmanager
    def without_accumulator(self) -> Iterator[None]:
        token, self.token = self.token, ""
        yield
        self.token = token

    @contextmanager
    def collecting(self) -> Iterator[set[int]]:
        """Gathers the partitions of the ops written inside, which their parent must list."""
        self.seen.append(set())
        self.region_starts.append(len(self.integers))
        yield self.seen[-1]
        self.region_starts.pop()
        self.seen[-2].update(self.seen.pop())

    def carried(self) -> list[tuple[str, Ids]]:
        """The type and partitions of each value that a new loop or branch carries."""
        scalars = [("i32", self.some_partitions()) for _ in range(self.rng.choice((0, 0, 1, 2)))]
        return scalars + ([("!token", [self.mma_partition])] if self.token else [])

    def initial(self, carried: Sequence[tuple[str, Ids]]) -> list[str]:
        return self.current([(kind, PARTITIONS) for kind, _ in carried])

    def current(self, carried: Sequence[tuple[str, Ids]]) -> list[str]:
        return [self.token if kind == "!token" else self.integer_for(ids) for kind, ids in carried]

    def bind(self, carried: Sequence[tuple[str, Ids]], names: Sequence[str]) -> None:
        for (kind, ids), name in zip(carried, names, strict=True):
            if kind == "!token":
                self.token = name
            else:
                self.integers.append(name)
                self.owners[name] = ids

    def finish_region(self, carried: Sequence[tuple[str, Ids]]) -> None:
        ids = self.seen[-1].union(*(ids for _, ids in carried)) or {0}
        self.seen[-1].update(ids)
        values = f" {', '.join(self.current(carried))} : {', '.join(kind for kind, _ in carried)}" if carried else ""
        self.op(f"scf.yield {{ttg.partition = {array(ids)}}}{values}")

    def open(self, carried: Sequence[tuple[str, Ids]], text: str) -> list[str]:
        results = [self.fresh() for _ in carried]
        self.line(f"{', '.join(results)} = {text} {{" if results else f"{text} {{")
        return results

    def close(self, carried: Sequence[tuple[str, Ids]], ids: set[int], more: Sequence[str], keyword: str = "") -> None:
        outputs = ", ".join(array(owners) for _, owners in carried)
        entries = [*more, f"ttg.partition = {array(ids)}", f"ttg.partition.outputs = [{outputs}]"]
        self.op(f"}} {keyword}{{{', '.join(entries)}}}")

    def loop(self, body: Callable[[], None], attributes: Sequence[str] = ()) -> None:
        carried, index = self.carried(), self.fresh()
        arguments = [self.fresh() for _ in carried]
        starts = ", ".join(map(" = ".join, zip(arguments, self.initial(carried), strict=True)))
        iterated = f" iter_args({starts}) -> ({', '.join(kind for kind, _ in carried)})" if carried else ""
        results = self.open(carried, f"scf.for {index} = %c0 to {self.integer()} step %c1{iterated} : i32")
        with self.collecting() as ids, self.region(index):
            self.bind(carried, arguments)
            body()
            self.finish_region(carried)
        stages = [f"tt.num_stages = {self.rng.randint(1, 3)} : i32"] if self.chance(0.2) else []
        self.close(carried, ids, [*attributes, *stages])
        self.bind(carried, results)

    def while_loop(self, body: Callable[[], None], attributes: Sequence[str]) -> None:
        carried = [("i32", PARTITIONS), *self.carried()]
        before, after = [self.fresh() for _ in carried], [self.fresh() for _ in carried]
        types = ", ".join(kind for kind, _ in carried)
        starts = ", ".join(map(" = ".join, zip(before, self.initial(carried), strict=True)))
        results = self.open(carried, f"scf.while ({starts}) : ({types}) -> ({types})")
        with self.collecting() as ids:
            with self.region(before[0]):
                at = f" {{ttg.partition = {array(PARTITIONS)}}}"
                self.op(f"scf.condition({self.condition(at)}){at} {', '.join(before)} : {types}")
            self.line("} do {")
            self.line(f"^bb0({', '.join(f'{name}: {kind}' for name, (kind, _) in zip(after, carried, strict=True))}):")
            with self.region():
                self.bind(carried, after)
                body()
                self.finish_region(carried)
        self.close(carried, ids, attributes, "attributes ")
        self.bind(carried, results)

    def branch(self, body: Callable[[], None]) -> None:
        carried, token = self.carried(), self.token
        condition, test = self.condition(" {?}"), len(self.lines) - 1
        types = f" -> ({', '.join(kind for kind, _ in carried)})" if carried else ""
        results = self.open(carried, f"scf.if {condition}{types}")
        with self.collecting() as ids:
            with self.region():
                body()
                self.finish_region(carried)
            if carried or self.chance(0.5):
                self.line("} else {")
                self.token = token
                with self.region():
                    if self.chance(0.3):
                        body()
                    self.finish_region(carried)
        self.lines[test] = self.lines[test].replace(" {?}", self.at(sorted(ids)))
        self.close(carried, ids, [])
        self.bind(carried, results)

    def specialised_loop(self) -> None:
        """A `tt.warp_specialize` loop, with the arefs before it and the last read after it."""
        self.prelude, self.rings, self.token = [], [], ""
        self.scheduled, self.mma_partition = self.chance(0.6), self.rng.choice((1, 1, 1, 1, 0))
        start, visible = len(self.lines), len(self.integers)
        if self.chance(0.65):
            self.accumulator = self.create(self.rng.randint(1, 2), in_tmem=True)
            _, self.token = self.enter("put", self.accumulator, [])
            if self.chance(0.7):
                view = self.buffer(self.token, [])
                self.value(f"ttng.tmem_store %zeros, {view}[], %true : !sums -> {self.accumulator.slot()}")
        attributes = ["tt.warp_specialize", f"ttg.warp_specialize.tag = {self.tag} : i32"]
        attributes.append("ttg.partition.stages = [0 : i32, 1 : i32, 0 : i32, 0 : i32]")
        (self.while_loop if self.release == "3.9" and self.chance(0.3) else self.loop)(self.block, attributes)
        if self.token:
            self.exit("put", self.accumulator, self.token, ["tc5mma"], [self.mma_partition])
            self.drain([] if self.chance(0.6) else [0])
        if self.chance(0.4):
            self.use([(self.integers[-1], "i32")])
        del self.integers[visible:]
        self.lines[start:start] = self.prelude
        self.tag += 1

    def loops(self) -> None:
        """One or two specialised loops, each of which may stand in a plain one."""
        for _ in range(self.rng.choice((1, 1, 1, 2))):
            if self.chance(0.85):
                self.specialised_loop()
                continue
            self.line(f"scf.for {self.fresh()} = %c0 to %n step %c1 : i32 {{")
            with self.region():
                self.specialised_loop()
            self.op("}")


def descriptor_aliases(release: str) -> str:
    block = "tensor<{}, #tile>" if release in ("3.4", "3.6", "3.7") else "{}, #tile"
    descriptors = (("desc", "128x128xf16"), ("row_desc", "1x128xf16"), ("sum_desc", "128x128xf32"))
    return "".join(f"!{name} = !tt.tensordesc<{block.format(tile)}>\n" for name, tile in descriptors)


def partitioned(rng: random.Random, release: str) -> Program:
    writer = Partitioned(rng, release)
    for name, constant in (("c0", "0 : i32"), ("c1", "1 : i32"), ("true", "true")):
        writer.op(f"%{name} = arith.constant {constant}")
    writer.loops()

    aliases = ALIASES + descriptor_aliases(release)
    arguments = ("%d: !desc", "%g: !row_desc", "%offsets: !offsets", "%tile: !halves", "%zeros: !sums")
    lower = f"--nvws-lower-aref=num-stages={rng.randint(1, 4)}"
    passes = rng.choice(((lower,),) * 4 + ((lower, "--cse"), ("--nvws-assign-stage-phase",)))
    return Program(
        writer.module(aliases, arguments), passes, ("--tritongpu-partition-loops", "--nvws-lower-warp-group")
    )
