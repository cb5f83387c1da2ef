"""Inputs that grow along one dimension each."""

import re

MODULE = 'module attributes {"ttg.num-warps" = 4 : i32, "ttng.two-ctas" = false} {'


def functions(count: int, kernel: str) -> str:
    """The one function of a kernel that has no locations, many times over."""
    head, body = kernel.rstrip().removesuffix("}").split("  tt.func ", 1)
    copies = ("  tt.func " + re.sub(r"@\w+", rf"\g<0>_{index}", body, count=1) for index in range(count))
    return head + "".join(copies) + "}"


def arefs(count: int) -> str:
    """One Triton 3.9 loop that passes data through many arefs."""
    first, second, both = (f"ttg.partition = array<i32: {ids}>" for ids in ("0", "1", "0, 1"))
    token = "!ttg.async.token"
    setup, loop = [], []
    for i in range(count):
        setup += [f"%ring{i} = ttg.local_alloc : () -> !ring", f"%aref{i} = nvws.aref.create %ring{i} : <[!ring]>"]
        for side, where, use in (
            ("put", second, f"ttg.local_store %data, %put{i} {{{second}}} : !data -> !slot"),
            ("get", first, f"%seen{i} = ttg.local_load %get{i} {{{first}}} : !slot -> !data"),
        ):
            held = f"%{side}_token{i}"
            loop += [
                f"%{side}{i}, {held} = nvws.aref.{side}.enter %aref{i} {{{where}}} : <[!ring]> -> !slot, {token}",
                use,
                f"nvws.aref.{side}.exit %aref{i}, {held} [#nvws.async_op<none>] {{{where}}} : <[!ring]>, {token}",
            ]
    tags = "ttg.partition.stages = [0 : i32, 0 : i32], ttg.warp_specialize.tag = 0 : i32"
    lines = [
        "#row = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>",
        "#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>",
        "!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>",
        "!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable, 2x128>",
        "!data = tensor<128xf32, #row>",
        MODULE,
        "tt.func @many(%data: !data, %from: i32, %to: i32, %step: i32) {",
        *setup,
        "scf.for %i = %from to %to step %step : i32 {",
        *loop,
        f"scf.yield {{{both}}}",
        f"}} {{tt.warp_specialize, {both}, {tags}}}",
        "tt.return\n}\n}",
    ]
    return "\n".join(lines)


def arith(count: int) -> str:
    """One block of integer ops, half of them redundant. Any mlir-opt reads it."""
    body = []
    for i in range(1, count // 2 + 1):
        op = f"arith.{('addi', 'muli', 'xori')[i % 3]} %v{i - 1}, %v{i // 2} : i32"
        body += [f"%twin{i} = {op}", f"%v{i} = {op}"]
    keep = f'"test.keep"(%v{count // 2}) : (i32) -> ()'
    return "\n".join(["module {", "%v0 = arith.constant 3 : i32", *body, keep, "}"])


def function_of(body: list[str], aliases: list[str] | None = None) -> str:
    head = "tt.func @grown(%x: i32, %y: i32, %flag: i1, %out: !tt.ptr<i32>) {"
    return "\n".join([*(aliases or []), MODULE, head, *body, "tt.return\n}\n}"])


def uses(count: int) -> str:
    """Many uses of one value, which CSE then moves to another."""
    twins = ["%first = arith.addi %x, %y : i32", "%twin = arith.addi %x, %y : i32"]
    return function_of(twins + ["tt.store %out, %twin : !tt.ptr<i32>"] * count)


def types(count: int) -> str:
    return function_of([f'"test.make"() : () -> tensor<{i + 1}x4xf32>' for i in range(count)])


def aliases(count: int) -> str:
    """Each op has a type alias from before the module and a location alias from after it."""
    ops = [f'"test.make"() : () -> !t{i} loc(#l{i})' for i in range(count)]
    before = [f"!t{i} = tensor<4xf32>" for i in range(count)]
    return function_of(ops, before) + "".join(f'\n#l{i} = loc("k.py":{i + 1}:1)' for i in range(count))


def nesting(depth: int) -> str:
    """Branches inside branches, with work on values from the outermost level in each."""
    level = ["scf.if %flag {"]
    for i in range(20):
        level += [f"%v{i}_LEVEL = arith.addi %x, %y : i32", f"tt.store %out, %v{i}_LEVEL : !tt.ptr<i32>"]
    return function_of([line.replace("LEVEL", str(n)) for n in range(depth) for line in level] + ["}"] * depth)
