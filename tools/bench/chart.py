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
    names: list[str] = []
    for place, file in enumerate(args.results):
        run = json.loads(file.read_text())
        rows = [report.Row(**row) for row in run["rows"]]
        ratios = report.ratios(rows, ["xgboost"], "train_seconds")
        names += [name for name in ratios if name not in names]
        places = [names.index(name) + place * width for name in ratios]
        label = "GPU" if run["device"] != "cpu" else f"{run['threads']} cores"
        axes.bar_label(axes.bar(places, ratios.values(), width, label=label), fmt="%.1f")
    axes.set_xticks(np.arange(len(names)) + 0.4 - width / 2, names)
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_ylabel("Training: times as fast as XGBoost")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(args.output, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
