"""Draws the speed of training against XGBoost's, from the files that --json wrote."""

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, metavar="JSON")
    parser.add_argument("--output", type=Path, required=True, metavar="SVG")
    args = parser.parse_args()

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "graft", "font.size": 9})
    figure, axes = plt.subplots(figsize=(8, 3), layout="constrained")
    width = 0.8 / len(args.results)
    for place, file in enumerate(args.results):
        run = json.loads(file.read_text())
        rows = [report.Row(**row) for row in run["rows"]]
        ratios = report.ratios(rows, ["xgboost"], "train_seconds")
        label = "GPU" if run["device"] != "cpu" else f"{run['threads']} cores"
        bars = axes.bar(np.arange(len(ratios)) + place * width, ratios.values(), width, label=label)
        axes.bar_label(bars, fmt="%.1f")
    axes.set_xticks(np.arange(len(ratios)) + 0.4 - width / 2, ratios.keys())
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_ylabel("Training: times as fast as XGBoost")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(args.output, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
