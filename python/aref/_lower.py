"""Takes hand-written arefs to barriers, and on to a kernel that Triton can launch."""

import collections
import re
import tempfile
from pathlib import Path
from typing import Any

from aref import _driver, _pipeline, _signature, _tools
from aref._tools import InputError


def lower(
    text: str,
    *,
    triton_version: str | None = None,
    num_stages: int | None = None,
    warp_groups: bool = False,
    upstream_exact: bool = False,
    debug_info: bool = False,
) -> str:
    """Lowers the arefs in `text` to mbarrier waits and arrivals.

    Args:
        text: TTGIR.
        triton_version: The release that wrote it, such as `triton.__version__`. By default, the newest that fits.
        num_stages: The depth of the rings that loads feed. By default, 3.
        warp_groups: Also lower `nvws.warp_group`, so that `triton.compile` takes the result.
        upstream_exact: Reproduce Triton 3.4's output, its two defects included.
        debug_info: Keep locations in the result.

    Raises:
        InputError: If the text is not valid, or cannot be lowered.
    """
    options = [] if num_stages is None else [f"num-stages={num_stages}"]
    options += ["upstream-exact=true"] if upstream_exact else []
    flags = [f"--nvws-lower-aref={' '.join(options)}"]
    flags += ["--nvws-lower-warp-group"] if warp_groups else []
    flags += ["--mlir-print-debuginfo"] if debug_info else []
    output = _tools.Process("aref-opt", text, flags, triton_version).wait()
    _tools.pass_on(output.messages)
    return output.text


def compile(text: str, *, target: _driver.Target | None = None, num_stages: int | None = None, **options: Any) -> Any:
    """Compiles TTGIR with arefs to a Triton `CompiledKernel`, which is launched like one made from Python source.

    Each tensor descriptor is one argument of the launch, a `TensorDescriptor`. No GPU is needed to compile.

    Args:
        text: TTGIR for the installed Triton, with one public function.
        target: Such as `"sm_100"`. By default, the module's `ttg.target`.
        num_stages: The depth of the rings that loads feed. By default, 3.
        options: Triton's own compile options, such as `launch_pdl=True`.

    Raises:
        InputError: If the text is not valid, or cannot be lowered, or no launch can supply its arguments.
    """
    import triton

    lowered = lower(text, triton_version=triton.__version__, num_stages=num_stages, warp_groups=True, debug_info=True)
    lowered, signature = _signature.make_launchable(lowered, source=text)
    gpu = _driver.parse_target(target or stated_target(lowered))
    with tempfile.TemporaryDirectory(prefix="aref-") as folder:
        path = Path(folder, "kernel.ttgir")
        path.write_text(lowered, encoding="utf-8")
        kernel = triton.compile(str(path), target=gpu, options=options)

    # Triton works these two out only on its way from Python source.
    module = _pipeline.parse(lowered, kernel.src.module.context)
    fields = kernel.metadata._asdict() | {"tensordesc_meta": module.get_tensordesc_metadata()}
    kernel.metadata = collections.namedtuple("KernelMetadata", sorted(fields))(**fields)
    kernel.src.signature = signature
    return kernel


def stated_target(text: str) -> int:
    stated = re.search(r'^module .*\bttg\.target = "cuda:(\d+)"', text, re.MULTILINE)
    if stated is None:
        raise InputError('the module has no `ttg.target` of the form "cuda:100", so `target` must be given')
    return int(stated[1])
