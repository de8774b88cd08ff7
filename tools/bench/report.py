"""The table of results."""

from dataclasses import dataclass
from statistics import median
from typing import Any

_COLUMNS = "{:9}{:20}{:>9}{:>8}{:>11}{:>10}{:>10}{:>11}{:>8}"

HEADER = _COLUMNS.format(
    "workload",
    "library",
    "train s",
    "ratio",
    "test loss",
    "host MiB",
    "GPU MiB",
    "predict s",
    "ratio",
)
LEGEND = "Times are medians. A ratio is XGBoost's time over this one: above 1 is faster."


@dataclass
class Row:
    workload: str
    library: str
    results: dict[str, list[Any]]  # by Trial's step
    failures: dict[str, str]

    def figure(self, step: str) -> float | None:
        return median(self.results[step]) if step in self.results else None


def _cell(row: Row, step: str, spec: str, unit: int = 1) -> str:
    figure = row.figure(step)
    return "-" if figure is None else format(figure / unit, spec)


def _ratio(row: Row, baseline: Row | None, step: str) -> str:
    ours, theirs = row.figure(step), baseline.figure(step) if baseline else None
    return f"{theirs / ours:.2f}" if ours and theirs else "-"


def lines(rows: list[Row]) -> list[str]:
    """One workload's part of the table, and under it the phases and any failures."""
    baseline = next((row for row in rows if row.library == "xgboost"), None)
    table = [
        _COLUMNS.format(
            row.workload,
            row.library,
            _cell(row, "train_seconds", ".3f"),
            _ratio(row, baseline, "train_seconds"),
            _cell(row, "test_loss", ".5f"),
            _cell(row, "host_bytes", ".0f", 2**20),
            _cell(row, "device_bytes", ".0f", 2**20),
            _cell(row, "predict_seconds", ".4f"),
            _ratio(row, baseline, "predict_seconds"),
        )
        for row in rows
    ]
    for row in rows:
        for phases in row.results.get("phase_seconds", []):
            longest_first = sorted(phases.items(), key=lambda phase: -phase[1])
            times = ", ".join(f"{phase} {seconds:.3f}" for phase, seconds in longest_first)
            table.append(f"  {row.library} by phase, s: {times}")
        for step, failure in row.failures.items():
            table.append(f"  {row.library} failed at {step}: {failure.splitlines()[0]}")
    return table
