"""A tree, drawn with matplotlib alone."""

import json
import textwrap
from typing import Any

import numpy as np

from ._plots import axes, booster_of, plain

_Node = dict[str, Any]


def _caption(node: _Node, with_stats: bool) -> str:
    if "leaf" in node:
        lines = [f"{value:.4g}" for value in np.atleast_1d(node["leaf"])]
    elif isinstance(condition := node.get("categories", node["split_condition"]), list):
        listed = textwrap.shorten(", ".join(map(str, condition)), 40, placeholder=" ...")
        lines = [f"{node['split']} in", *textwrap.wrap(f"{{{listed}}}", 22)]
    else:
        lines = [node["split"], f"< {condition:.6g}"]
    if with_stats:
        lines += [f"{name} {node[name]:.4g}" for name in ("gain", "cover") if name in node]
    return plain("\n".join(lines))


def _lay_out(root: _Node, max_depth: int | None) -> list[tuple[_Node, int]]:
    """The nodes with their depths. Each gets a "line": the next for an end, else its children's."""
    nodes, pending, ends = [], [(root, 0)], 0
    while pending:
        node, depth = pending.pop()
        nodes.append((node, depth))
        if "leaf" in node or depth == max_depth:
            node["children"], node["line"], ends = [], ends, ends + 1
        pending += [(child, depth + 1) for child in reversed(node["children"])]
    for node, _ in reversed(nodes):
        if node["children"]:
            node["line"] = sum(child["line"] for child in node["children"]) / 2
    return nodes


def plot_tree(
    booster: Any,
    *,
    tree_idx: int = 0,
    max_depth: int | None = None,
    with_stats: bool = False,
    ax: Any = None,
) -> Any:
    """One tree, from its root on the left, down to `max_depth` if that is given."""
    trees = booster_of(booster).get_dump(with_stats=True, dump_format="json")
    if not -len(trees) <= tree_idx < len(trees):
        raise IndexError(f"tree_idx={tree_idx}: the model has {len(trees)} trees")
    nodes = _lay_out(json.loads(trees[tree_idx]), max_depth)
    levels = 1 + max(depth for _, depth in nodes)
    lines = 1 + max(node["line"] for node, _ in nodes)
    ax = axes(ax, 2.2 * levels, 0.5 + lines * (0.7 if with_stats else 0.45))
    for node, depth in nodes:
        for child in node["children"]:
            answer = "yes" if child["nodeid"] == node["yes"] else "no"
            answer += ",\nmissing" if child["nodeid"] == node["missing"] else ""
            heights = [node["line"], child["line"], child["line"]]
            ax.plot([depth, depth, depth + 1], heights, color="0.6", linewidth=1, zorder=0)
            gap = {"color": "white", "pad": 1}
            ax.text(depth + 0.5, child["line"], answer, size=7, ha="center", va="center", bbox=gap)
        fill = "#e3f1e0" if "leaf" in node else "#e1ebf7"
        box = {"boxstyle": "round", "facecolor": fill, "edgecolor": "0.5"}
        caption = _caption(node, with_stats)
        ax.text(depth, node["line"], caption, size=8, ha="center", va="center", bbox=box)
    ax.set(xlim=(-0.5, levels - 0.5), ylim=(lines - 0.5, -0.5))
    ax.set_axis_off()
    return ax
