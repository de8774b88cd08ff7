"""The table of results."""

from dataclasses import dataclass
from statistics import geometric_mean, median
from typing import Any

_COLUMNS = "{:10}{:20}{:>9}{:>8}{:>11}{:>10}{:>10}{:>11}{:>8}"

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


def ratios(rows: list[Row], peers: list[str], step: str) -> dict[str, float]:
    """By workload: the time of the fastest of these peers, over Graft's."""
    times = {(row.workload, row.library): row.figure(step) for row in rows}
    found = {}
    for (workload, library), ours in times.items():
        theirs = [time for peer in peers if (time := times.get((workload, peer)))]
        if library == "graft" and ours and theirs:
            found[workload] = min(theirs) / ours
    return found


def summary(rows: list[Row], peers: list[str]) -> list[str]:
    """Graft against each peer, and against whichever other library is fastest on each workload."""
    others = [peer for peer in peers if not peer.startswith("graft")]
    groups = {peer: [peer] for peer in peers} | ({"the fastest": others} if others[1:] else {})
    table = []
    for title, step in (("Training", "train_seconds"), ("Prediction", "predict_seconds")):
        for name, group in groups.items():
            if found := ratios(rows, group, step):
                least = min(found, key=found.__getitem__)
                lacking = ", ".join(sorted({row.workload for row in rows} - found.keys()))
                table.append(
                    f"{title} against {name}: geometric mean {geometric_mean(found.values()):.2f}, "
                    f"least {found[least]:.2f} ({least})" + (lacking and f"; WITHOUT {lacking}")
                )
    return table
