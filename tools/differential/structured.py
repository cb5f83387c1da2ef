"""Programs without partition annotations: 3.4's indexed arefs, and warp groups with captures."""

import random
from collections.abc import Callable

from writer import Program, Writer

ALIASES = """\
#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 32, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
#row = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#rows = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#columns = #ttg.blocked<{sizePerThread = [2, 1], threadsPerWarp = [16, 2], warpsPerCTA = [1, 4], order = [0, 1]}>
#single = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#cube = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [2, 4, 4], \
warpsPerCTA = [2, 1, 2], order = [1, 0, 2]}>
#mma = #ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, warpsPerCTA = [2, 2], instrShape = [16, 8]}>
#linear = #ttg.linear<{register = [[1, 0], [0, 1]], lane = [[2, 0], [4, 0], [8, 0], [0, 2], [0, 4]], \
warp = [[0, 8], [0, 0]], block = []}>
"""
TENSORS = (
    "tensor<128xi32, #row>",
    "tensor<64x64xi32, #rows>",
    "tensor<64x64xi32, #columns>",
    "tensor<32x4xi32, #single>",
    "tensor<256x4xi32, #single>",
    "tensor<8x8x8xi32, #cube>",
    "tensor<4x4x16xi32, #cube>",
    "tensor<64xi32, #ttg.slice<{dim = 0, parent = #rows}>>",
    "tensor<8x16xi32, #ttg.slice<{dim = 1, parent = #cube}>>",
    "tensor<64x64xi32, #mma>",
    "tensor<64x64xi32, #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 1}>>",
    "tensor<64x64xi32, #ttg.dot_op<{opIdx = 1, parent = #mma, kWidth = 1}>>",
    "tensor<16x16xi32, #linear>",
)
TENSOR_OPS = ("addi", "addi", "xori", "divsi", "divui", "remsi", "remui", "ceildivsi", "floordivsi")
MAX_DEPTH = 6


class Structured(Writer):
    """Loops, branches and warp groups around the statements that a subclass supplies."""

    def __init__(self, rng: random.Random, release: str) -> None:
        super().__init__(rng, release)
        self.in_warp_group = False

    def statement(self) -> None:
        raise NotImplementedError

    def block(self, most: int) -> None:
        choices: list[Callable[[], None]] = [self.arithmetic] * 5 + [self.statement] * 5 + [self.keep, self.memory]
        if self.depth < MAX_DEPTH:
            choices += [self.loop, self.branch] + ([] if self.in_warp_group else [self.warp_group])
        for _ in range(self.rng.randint(1, most)):
            self.rng.choice(choices)()

    def keep(self) -> None:
        self.use([(self.integer(), "i32")])

    def memory(self) -> None:
        for _ in range(self.rng.randint(1, 3)):
            if self.chance(0.3):
                self.op(f"tt.store %p, {self.integer()} : !tt.ptr<i32>")
            else:
                self.integers.append(self.value("tt.load %p : !tt.ptr<i32>"))

    def loop(self) -> None:
        index, carried, result = self.fresh(), self.fresh(), self.fresh()
        bounds = f"{index} = {self.integer()} to {self.integer()} step %m"
        self.line(f"{result} = scf.for {bounds} iter_args({carried} = {self.integer()}) -> (i32) : i32 {{")
        with self.region(index, carried):
            self.block(5)
            self.op(f"scf.yield {self.integer()} : i32")
        self.op("}")
        self.integers.append(result)

    def branch(self) -> None:
        condition, result = self.condition(), self.fresh()
        if self.chance(0.4):
            self.line(f"scf.if {condition} {{")
            with self.region():
                self.block(3)
            self.op("}")
            return
        for opening in (f"{result} = scf.if {condition} -> (i32) {{", "} else {"):
            self.line(opening)
            with self.region():
                self.block(3)
                self.op(f"scf.yield {self.integer()} : i32")
        self.op("}")
        self.integers.append(result)

    def warp_group(self) -> None:
        self.in_warp_group = True
        self.line("nvws.warp_group")
        count = self.rng.randint(1, 3)
        for index in range(count):
            self.line(f"partition{index} num_warps({self.warps(index)}) {{")
            with self.region():
                self.block(5)
                self.op("nvws.warp_group.return")
            self.line("}" + (self.location() if index == count - 1 else ""))
        self.in_warp_group = False

    def warps(self, partition: int) -> int:
        return self.rng.choice((4, 4, 4, 8) if partition == 0 else (1, 2, 4, 8))


class Indexed(Structured):
    """Triton 3.4's form: every enter names its index and phase."""

    def __init__(self, rng: random.Random, release: str) -> None:
        super().__init__(rng, release)
        self.arefs: list[tuple[str, str, list[str]]] = []

    def create(self) -> None:
        depth = self.rng.randint(1, 4)
        tiles = self.rng.choices(("64x16xf16", "128x64xbf16", "16x32xf16"), k=self.rng.randint(1, 3))
        rings = [f"!ttg.memdesc<{depth}x{tile}, #tile, #smem, mutable>" for tile in tiles]
        buffers = [self.value(f"ttg.local_alloc : () -> {ring}") for ring in rings]
        aref_type = f"!nvws.aref<[{', '.join(rings)}]{', 1' if self.chance(0.7) else ''}>"
        aref = self.value(f"nvws.aref.create {', '.join(buffers)} : {aref_type}")
        self.arefs.append((aref, aref_type, [f"!ttg.memdesc<{tile}, #tile, #smem, mutable>" for tile in tiles]))

    def statement(self) -> None:
        aref, aref_type, slots = self.rng.choice(self.arefs)
        side, index, views = self.rng.choice(("put", "get")), self.integer(), [self.fresh() for _ in slots]
        enter = f"nvws.aref.{side}.enter {aref}[{index}, {self.integer()}]"
        self.op(f"{', '.join(views)} = {enter} : {aref_type} -> {', '.join(slots)}")
        if self.chance(0.8):
            self.use(list(zip(views, slots, strict=True))[: self.rng.randint(1, len(slots))])
        if self.chance(0.3):
            self.arithmetic()
        self.op(f"nvws.aref.{side}.exit {aref}[{index if self.chance(0.8) else self.integer()}] : {aref_type}")


class Captures(Structured):
    """Scalars, constants and tensors that warp groups take from above."""

    def __init__(self, rng: random.Random, release: str) -> None:
        super().__init__(rng, release)
        self.tensors: list[tuple[str, str]] = []

    def block(self, most: int) -> None:
        visible = len(self.tensors)
        super().block(most)
        if self.depth > 2:
            del self.tensors[visible:]

    def statement(self) -> None:
        if self.tensors and self.chance(0.6):
            name, tensor = self.rng.choice(self.tensors)
            if self.chance(0.5):
                self.use([(name, tensor)])
            else:
                other = self.rng.choice([value for value, kind in self.tensors if kind == tensor])
                self.tensors.append((self.derive(name, other, tensor), tensor))
        else:
            tensor = self.rng.choice(TENSORS)
            sources = (
                f"arith.constant dense<{self.rng.randint(0, 2)}> : {tensor}",
                f"tt.splat {self.integer()} : i32 -> {tensor}",
                f'"test.make"() : () -> {tensor}',
            )
            self.tensors.append((self.value(self.rng.choice(sources)), tensor))

    def derive(self, left: str, right: str, tensor: str) -> str:
        """A tensor that a partition may or may not be allowed to compute again."""
        total, kind = self.fresh(), self.rng.random()
        if kind < 0.1:
            branches = f"{{ scf.yield {left} : {tensor} }} else {{ scf.yield {right} : {tensor} }}"
            return self.value(f"scf.if {self.condition()} -> {tensor} {branches}")
        if kind < 0.2:
            step = self.value(f"arith.constant {self.rng.randint(1, 2)} : i32")
            body = f"{{ {total}_next = arith.muli {total}, {total} : {tensor} scf.yield {total}_next : {tensor} }}"
            carried = f"iter_args({total} = {left}) -> ({tensor})"
            return self.value(f"scf.for {self.fresh()} = %n to %m step {step} {carried} : i32 {body}")
        if kind < 0.4:
            right = self.value(f"arith.constant dense<{self.rng.choice((-1, 0, 3))}> : {tensor}")
        return self.value(f"arith.{self.rng.choice(TENSOR_OPS)} {left}, {right} : {tensor}")

    def warps(self, partition: int) -> int:
        """A tensor's layout fixes the number of warps."""
        return 4


class Branches(Structured):
    """A function of several blocks, many of them alike, dead or with needless arguments."""

    def statement(self) -> None:
        self.keep()

    def target(self, arities: list[int]) -> str:
        block = self.rng.randrange(len(arities))
        values = ", ".join(self.integer() for _ in range(arities[block]))
        return f"^b{block}({values} : {', '.join(['i32'] * arities[block])})" if values else f"^b{block}"

    def body(self) -> None:
        arities = [self.rng.choice((0, 0, 1, 2)) for _ in range(self.rng.randint(2, 7))]
        self.block(4)
        condition = self.condition()
        self.op(f"cf.cond_br {condition}, {self.target(arities)}, {self.target(arities)}")
        for block, arity in enumerate(arities):
            arguments = [self.fresh() for _ in range(arity)]
            self.line(f"^b{block}({', '.join(f'{name}: i32' for name in arguments)}):")
            with self.region(*arguments):
                for step in self.rng.choice(((), (self.keep,), (self.keep,), (self.arithmetic, self.keep))):
                    step()
                branch = f"cf.cond_br {condition}, {self.target(arities)}, {self.target(arities)}"
                self.op(self.rng.choice(("tt.return", f"cf.br {self.target(arities)}", branch, branch)))
        self.line("^end:")


def branches(rng: random.Random, release: str) -> Program:
    writer = Branches(rng, release)
    writer.body()
    passes = rng.choice((("--nvws-lower-warp-group",),) * 3 + (("--cse",),))
    return Program(writer.module(ALIASES, ["%p: !tt.ptr<i32>"]), passes)


def indexed(rng: random.Random, release: str) -> Program:
    writer = Indexed(rng, release)
    for _ in range(rng.randint(1, 3)):
        writer.create()
        writer.block(6)
    passes = ("--nvws-lower-aref=upstream-exact=true", "--nvws-lower-warp-group")[: rng.randint(1, 2)]
    return Program(writer.module(ALIASES, ["%p: !tt.ptr<i32>"]), passes)


def captures(rng: random.Random, release: str) -> Program:
    writer = Captures(rng, release)
    for _ in range(rng.randint(1, 2)):
        writer.block(10)
        writer.warp_group()
    passes = rng.choice((("--nvws-lower-warp-group",),) * 3 + (("--cse",), ("--cse", "--nvws-lower-warp-group")))
    return Program(writer.module(ALIASES, ["%p: !tt.ptr<i32>"]), passes)
