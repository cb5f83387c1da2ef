"""Times aref-check on each kernel of a folder: the whole process, which uses one thread for one file.

python3 tools/checker/speed.py FOLDER [--pattern '*.in.mlir']
"""

import argparse
import os
import statistics
from pathlib import Path

QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


def measure(checker: str, kernel: Path) -> tuple[float, float]:
    """Milliseconds of processor time, and the peak of resident memory in MB."""
    _, _, usage = os.wait4(os.posix_spawn(checker, [checker, str(kernel)], os.environ, file_actions=QUIET), 0)
    return (usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pattern", default="*.ttgir")
    parser.add_argument("--checker", default="target/release/aref-check")
    parser.add_argument("--runs", type=int, default=5, help="of which the fastest counts")
    args = parser.parse_args()

    times, memory = {}, 0.0
    for kernel in sorted(args.folder.glob(args.pattern)):
        runs = [measure(args.checker, kernel) for _ in range(args.runs)]
        times[kernel.name] = min(milliseconds for milliseconds, _ in runs)
        memory = max(memory, *(megabytes for _, megabytes in runs))
    if not times:
        parser.error("no kernel matches")
    slowest = max(times, key=times.__getitem__)
    print(f"{len(times)} kernels: median {statistics.median(times.values()):.1f} ms,", end=" ")
    print(f"slowest {times[slowest]:.0f} ms ({slowest}), at most {memory:.0f} MB")


if __name__ == "__main__":
    main()
