"""Gives a hand-written function the arguments and the signature that Triton's launcher expects."""

import re

from aref._tools import InputError

HEADER = re.compile(r'^ *tt\.func (?:public )?@("(?:\\.|[^"\\])*"|[\w$.]+)\(', re.MULTILINE)
STRING_OR_PUNCTUATION = re.compile(r'"(?:\\.|[^"\\])*"|->|[][(){}<>,]')
DESCRIPTOR = re.compile(r"!tt\.tensordesc<(?:tensor<)?((?:\d+x)+)(\w+)")
POINTER = re.compile(r"!tt\.ptr<(\w+)")
FLOATS = {"f16": "fp16", "bf16": "bf16", "f32": "fp32", "f64": "fp64", "f8E4M3FN": "fp8e4nv", "f8E5M2": "fp8e5"}


def make_launchable(text: str, source: str) -> tuple[str, dict[str, str]]:
    """`text`, as `aref-opt` printed it from `source`, with the arguments of a launch; and their types by name.

    The launcher passes each descriptor's shape and strides after it, so they are added where the author left them out.
    """
    headers = list(HEADER.finditer(text))
    if len(headers) != 1:
        raise InputError(f"a kernel needs exactly one public function, and the module has {len(headers)}")
    (header,) = headers
    written, end = split_arguments(text, header.end())
    types = [argument.split(": ", 1)[1] for argument in written]
    names = argument_names(source, header[1], len(written))

    arguments, signature, index = [], {}, 0
    while index < len(written):
        name = names[index]
        signature[name] = launch_type(types[index], name)
        arguments.append(written[index])
        expected = shape_and_strides(types[index])
        index += 1
        if [kind.split()[0] for kind in types[index : index + len(expected)]] == list(expected.values()):
            arguments += written[index : index + len(expected)]
            index += len(expected)
        else:
            arguments += [f"%launch.{index}.{part}: {kind} loc(unknown)" for part, kind in expected.items()]
    return text[: header.end()] + ", ".join(arguments) + text[end:], signature


def split_arguments(text: str, start: int) -> tuple[list[str], int]:
    """The arguments of the list that begins at `start`, and the place of its closing parenthesis."""
    arguments, depth = [], 0
    for token in STRING_OR_PUNCTUATION.finditer(text, start):
        if depth == 0 and token[0] in (",", ")"):
            if argument := text[start : token.start()].strip():
                arguments.append(argument)
            start = token.end()
            if token[0] == ")":
                break
        elif token[0] in ("(", "[", "{", "<"):
            depth += 1
        elif token[0] in (")", "]", "}", ">"):
            depth -= 1
    return arguments, start - 1


def argument_names(source: str, function: str, count: int) -> list[str]:
    """The names that the author gave. Generic form has none."""
    source = re.sub(r"^\s*//.*", "", source, flags=re.MULTILINE)
    header = re.search(rf"tt\.func\s+(?:public\s+)?@{re.escape(function)}\s*\(", source)
    names = re.findall(r"%([\w$.-]+)\s*:", source[header.end() :])[:count] if header else []
    return names if len(set(names)) == count else [f"arg{index}" for index in range(count)]


def shape_and_strides(ir_type: str) -> dict[str, str]:
    """The types of the arguments that follow one of this type."""
    descriptor = DESCRIPTOR.match(ir_type)
    axes = range(descriptor[1].count("x") if descriptor else 0)
    return {f"shape.{axis}": "i32" for axis in axes} | {f"stride.{axis}": "i64" for axis in axes}


def launch_type(ir_type: str, name: str) -> str:
    """The type as Triton writes it in the signature of a Python function."""
    if descriptor := DESCRIPTOR.match(ir_type):
        block = [int(size) for size in descriptor[1].split("x")[:-1]]
        return f"tensordesc<{scalar_type(descriptor[2], name)}{block}>"
    if pointer := POINTER.match(ir_type):
        return "*" + scalar_type(pointer[1], name)
    return scalar_type(ir_type.split(" loc(")[0].split(" {")[0], name)


def scalar_type(ir_type: str, name: str) -> str:
    if integer := re.fullmatch(r"([su]?)i(1|8|16|32|64)", ir_type):
        return ("u" if integer[1] == "u" or integer[2] == "1" else "i") + integer[2]
    if ir_type not in FLOATS:
        raise InputError(f"no launch can supply the argument %{name}, of type {ir_type}")
    return FLOATS[ir_type]
