"""The tests under `with_triton/` need Triton 3.8 or 3.9, and no GPU. `.ci/triton` runs them."""

import importlib.util

collect_ignore = [] if importlib.util.find_spec("triton") else ["with_triton"]
