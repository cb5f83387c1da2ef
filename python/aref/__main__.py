"""Runs an unchanged Python program with `aref.install()` in force."""

import argparse
import pkgutil
import runpy
import sys
import types
from pathlib import Path

import aref


def main() -> None:
    parser = argparse.ArgumentParser("python -m aref", description=__doc__, allow_abbrev=False)
    parser.add_argument("--check", choices=("warn", "raise", "off"), default="warn", help="what a fault gives")
    parser.add_argument("--no-specialize", action="store_true", help="let Triton compile alone, and only check")
    parser.add_argument("--strict", action="store_true", help="count the checker's warnings as faults")
    parser.add_argument("-v", "--verbose", action="store_true", help="also say which loops are left alone, and why")
    parser.add_argument("-m", dest="is_module", action="store_true", help="the program is a module, as in python -m")
    # One list, since argparse would drop a `--` that came first among the program's own arguments.
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="program ...", help="a script and its arguments")
    options = parser.parse_args()
    if not options.command:
        parser.error("name a script to run")
    program = options.command[0]
    if not options.is_module and not Path(program).exists():
        parser.error(f"there is no file '{program}'")

    try:
        aref.install(
            specialize=not options.no_specialize, check=options.check, strict=options.strict, verbose=options.verbose
        )
    except (ModuleNotFoundError, FileNotFoundError) as error:
        parser.error(str(error))
    sys.argv = options.command
    if options.is_module:
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        if not getattr(sys.flags, "safe_path", False):
            sys.path[0] = str(Path(program).resolve().parent)
        run_script(str(Path(program).absolute()))


def run_script(path: str) -> None:
    """As Python does, with an absolute `__file__`. `runpy` would also put that in `sys.argv`."""
    if pkgutil.get_importer(path) is not None or path.endswith(".pyc"):  # a folder, an archive or bytecode
        runpy.run_path(path, run_name="__main__")
        return
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    script.__file__ = path
    exec(compile(Path(path).read_bytes(), path, "exec"), vars(script))


if __name__ == "__main__":
    main()
