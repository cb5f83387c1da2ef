"""Draws a trace from `aref-check --trace` as the SVG picture in docs/checker.md.

aref-check docs/examples/early_release.ttgir --trace=trace.json
python3 tools/checker/draw_trace.py trace.json > docs/checker-timeline.svg
"""

import json
import sys
from html import escape
from pathlib import Path

STEP, ROW, MARGIN, LINE = 56, 58, 150, 12
COLOURS = {"waits": "#e5e7eb", "copies": "#fde68a", "reads": "#bfdbfe", "arrives": "#bbf7d0", "expects": "#bbf7d0"}
FILLER = {"on", "with", "into", "by", "for", "a", "all", "bytes"}


def label(action: str, left: int, top: int, width: int) -> str:
    """The whole action where there is room, and otherwise its first words, one under another."""
    lines = [action] if len(action) * 5.2 < width else [word for word in action.split() if word not in FILLER][:3]
    spans = (f'<tspan x="{left + 2}" dy="{LINE}">{escape(line.rstrip(","))}</tspan>' for line in lines)
    return f'<text y="{top + 2}" font-size="9">{"".join(spans)}</text>'


def main() -> None:
    events = json.loads(Path(sys.argv[1]).read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    # What comes before the partitions start is only set-up.
    first = min((event["ts"] for event in events if event["name"].startswith("starts ")), default=-1) + 1
    last = max(event["ts"] for event in events)
    width, height = MARGIN + int(last - first) * STEP + 8, len(names) * ROW + 8
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif">')
    print(f'<rect width="{width}" height="{height}" fill="white"/>')
    for track, name in names.items():
        print(f'<text x="6" y="{track * ROW - ROW // 2 + 6}" font-size="13">{escape(name)}</text>')
    started = {}
    for event in events:
        if event["ph"] == "B":
            started[event["tid"]] = event["ts"]
        elif event["ph"] == "E" and started[event["tid"]] >= first:
            left, top = MARGIN + int(started[event["tid"]] - first) * STEP, (event["tid"] - 1) * ROW + 8
            length = int(event["ts"] - started[event["tid"]]) * STEP - 2
            fill = COLOURS.get(event["name"].split()[0], "#f3f4f6")
            place = f'x="{left}" y="{top}" width="{length}" height="{ROW - 12}"'
            print(f'<rect {place} rx="3" fill="{fill}" stroke="#6b7280"/>')
            print(label(event["name"], left, top, length))
    print("</svg>")


if __name__ == "__main__":
    main()
