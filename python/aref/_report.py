"""What `aref-check` says of a kernel."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from aref import _tools

VERDICTS = ("proved", "bounded", "undecided", "fault")
"""The gravest last."""


@dataclass(frozen=True)
class Finding:
    """One error or warning."""

    severity: str
    """`"error"` or `"warning"`."""
    kind: str
    """Such as `"deadlock"`, `"race"` or `"late_commit"`."""
    message: str
    kernel: str
    """The function's name."""
    file: str | None
    """With `line`, the Python source of the op at fault, if the IR has locations."""
    line: int | None
    known: bool
    """Whether the project's baseline holds it, or its settings accept it."""
    details: dict[str, Any] = field(repr=False)
    """Its entry in `aref-check --format=json`."""

    @staticmethod
    def from_json(kernel: str, details: dict[str, Any]) -> "Finding":
        origins = [activity["origin"] for activity in details["culprits"] + details["partitions"]]
        place: dict[str, Any] = next((origin["source"][0] for origin in origins if origin and origin["source"]), {})
        summary = details["severity"], details["kind"], details["message"]
        return Finding(*summary, kernel, place.get("file"), place.get("line"), details["known"], details)


@dataclass(frozen=True)
class Report:
    """What `check` found."""

    verdict: str
    """`"proved"`, `"bounded"`, `"undecided"` or `"fault"`."""
    text: str
    """The report as `aref-check` prints it."""
    kernels: list[dict[str, Any]] = field(repr=False)
    """Each kernel's entry in `aref-check --format=json`."""

    @property
    def ok(self) -> bool:
        """Whether it passes: it is proved or bounded, or the project's settings know each of its faults."""
        if self.verdict == "fault":
            return not any(kernel["fails"] for kernel in self.kernels)
        return self.verdict != "undecided"

    @property
    def has_new_fault(self) -> bool:
        """Whether it has a fault that the project's settings do not know."""
        return any(kernel["fails"] and kernel["verdict"] == "fault" for kernel in self.kernels)

    @property
    def findings(self) -> list[Finding]:
        """Each distinct error and warning, a kernel's gravest first. A kernel that is ok may have warnings."""
        return [Finding.from_json(kernel["name"], found) for kernel in self.kernels for found in kernel["findings"]]

    @property
    def headline(self) -> str:
        """The first line of the text."""
        return self.text.partition("\n")[0]

    def __str__(self) -> str:
        return self.text


class CheckError(AssertionError):
    """The kernel was not found to be right. Its message is the report."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


class FaultError(CheckError):
    """The kernel can hang, race or misuse a barrier."""


class UndecidedError(CheckError):
    """The checker met something that it does not model, or ran out of budget."""


class Check:
    """A run of the checker, which goes on beside Python until its report is asked for."""

    def __init__(self, text: str, flags: Sequence[str], triton_version: str | None) -> None:
        self.process = _tools.Process("aref-check", text, [*flags, "--format=json"], triton_version)

    def report(self) -> Report:
        """Raises `InputError` if the text, a flag or the project's settings are not valid."""
        output = self.process.wait()
        _tools.pass_on(output.messages)
        (found,) = json.loads(output.text)["files"]
        return Report(found["verdict"], found["report"], found["kernels"])


def or_undecided(report: Callable[[], Report]) -> Report:
    """For a check that rides on someone's compile, which must not fail because the checker does."""
    try:
        return report()
    except (_tools.InputError, _tools.ToolError) as error:
        return undecided(str(error))


def undecided(reason: str) -> Report:
    return Report("undecided", f"undecided: {reason}\n", [])


def merge(reports: Mapping[str, Report]) -> Report:
    """One report on several kernels, each under its heading."""
    verdict = max((report.verdict for report in reports.values()), key=VERDICTS.index)
    text = "".join(f"[{heading}] {report}" if heading else report.text for heading, report in reports.items())
    return Report(verdict, text, [kernel for report in reports.values() for kernel in report.kernels])
