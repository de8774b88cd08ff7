"""Plots of importance, learning curves and SHAP values. Each returns matplotlib's Axes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._booster import Booster
from ._matrix import DMatrix


def booster_of(model: Any) -> Booster:
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    if not isinstance(booster, Booster):
        raise TypeError(f"expected a Booster or an estimator, not a {type(model).__name__}")
    return booster


def axes(ax: Any, width: float = 6.4, height: float = 4.8) -> Any:
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("plots need matplotlib: pip install 'graftboost[plots]'") from error
    return pyplot.subplots(figsize=(width, height), layout="constrained")[1] if ax is None else ax


def plain(text: object) -> str:
    """Between dollar signs, matplotlib would read a name as mathematics."""
    return str(text).replace("$", r"\$")


def plot_importance(
    booster: Any,
    *,
    ax: Any = None,
    height: float = 0.6,
    xlim: tuple[float, float] | None = None,
    ylim: tuple[float, float] | None = None,
    title: str | None = "Feature importance",
    xlabel: str | None = "Importance score",
    ylabel: str | None = "Features",
    importance_type: str = "weight",
    max_num_features: int | None = None,
    grid: bool = True,
    show_values: bool = True,
    values_format: str = "{v:.4g}",
    **bar_options: Any,
) -> Any:
    """A bar for each column that trees split, from a model or from Booster.get_score."""
    is_scores = isinstance(booster, Mapping)
    scores = (
        booster if is_scores else booster_of(booster).get_score(importance_type=importance_type)
    )
    if not scores:
        raise ValueError("the model has no splits")
    names = sorted(scores, key=scores.__getitem__, reverse=True)[:max_num_features][::-1]
    ax = axes(ax, height=1.5 + 0.28 * len(names))
    bars = ax.barh(range(len(names)), [scores[name] for name in names], height, **bar_options)
    if show_values:
        ax.bar_label(bars, [values_format.format(v=scores[name]) for name in names], padding=3)
    ax.set_yticks(range(len(names)), map(plain, names))
    ax.margins(x=0.12)
    ax.set(xlim=xlim, ylim=ylim, title=title, xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    ax.grid(grid, axis="x")
    return ax


def plot_learning_curves(results: Any, *, metric: str | None = None, ax: Any = None) -> Any:
    """A line for each set: from a fitted estimator, train's `evals_result`, or what cv returns.

    By default the metric is the last.
    """
    results = results.evals_result() if hasattr(results, "evals_result") else results
    curves: dict[str, dict[str, tuple[Any, Any]]] = {}  # by metric and set: scores and deviations
    for key, values in results.items():
        if isinstance(values, Mapping):
            for name, scores in values.items():
                curves.setdefault(name, {})[key] = scores, None
        elif key.endswith("-mean"):
            stem = key.removesuffix("-mean")
            data, _, name = stem.partition("-")
            curves.setdefault(name, {})[data] = values, results[f"{stem}-std"]
    if not curves:
        raise ValueError("there are no scores: train with evals, or fit with eval_set")
    metric = metric or list(curves)[-1]
    if metric not in curves:
        raise ValueError(f"metric={metric!r}: it must be one of {', '.join(curves)}")
    ax = axes(ax)
    for data, (scores, deviations) in curves[metric].items():
        rounds = np.arange(1, len(scores) + 1)
        ax.plot(rounds, scores, label=plain(data))
        if deviations is not None:
            low, high = np.subtract(scores, deviations), np.add(scores, deviations)
            ax.fill_between(rounds, low, high, alpha=0.2)
    ax.set(title="Learning curves", xlabel="Rounds", ylabel=plain(metric))
    ax.locator_params(axis="x", integer=True)
    ax.legend()
    return ax


def _swarm(values: NDArray[Any], span: float) -> NDArray[Any]:
    """Heights that spread the points where many have nearly one value."""
    slots = np.rint(values / (span or 1) * 100).astype(int)
    _, slot_of, counts = np.unique(slots, return_inverse=True, return_counts=True)
    scatter = np.random.default_rng(0).uniform(-0.4, 0.4, len(values))
    return np.asarray(scatter * np.sqrt((counts[slot_of] - 1) / counts.max()))


def _ranks(values: NDArray[Any]) -> NDArray[Any]:
    """From 0 to 1, and NaN where the value is."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.where(np.isnan(values), np.nan, places / max(np.isfinite(distinct).sum() - 1, 1))


def plot_shap(
    booster: Any,
    data: Any,
    *,
    output: int | None = None,
    max_num_features: int = 15,
    max_rows: int = 1000,
    ax: Any = None,
) -> Any:
    """A point for each column's SHAP value in each of a sample of rows, coloured by its value.

    For a model with several outputs, such as classes, `output` picks one by its place.
    """
    model = booster_of(booster)
    matrix = DMatrix(data, missing=getattr(booster, "missing", None), group=[])
    if matrix.num_row() == 0:
        raise ValueError("the data has no rows")
    rows = np.random.default_rng(0).permutation(matrix.num_row())[:max_rows]
    sample = matrix.slice(np.sort(rows))
    shap = model.predict(sample, pred_contribs=True, strict_shape=True)
    if output is None and shap.shape[1] > 1:
        raise ValueError(f"the model has {shap.shape[1]} outputs: pick one, as with output=0")
    shap = shap[:, output or 0, :-1]

    names, types, cells = model._column_names(), model.feature_types, sample._dataset.features()
    own_names = sample.feature_names if model.feature_names else None
    shown = np.argsort(-np.abs(shap).mean(axis=0), kind="stable")[:max_num_features][::-1]
    ax = axes(ax, 7, 1.5 + 0.4 * len(shown))
    from matplotlib import colormaps

    colours = colormaps["coolwarm"].with_extremes(bad="0.45")
    for line, column in enumerate(shown):
        place = own_names.index(names[column]) if own_names else column
        has_order = types[column] != "c" and place < cells.shape[1]
        shades = _ranks(cells[:, place]) if has_order else np.full(len(cells), np.nan)
        heights = line + _swarm(shap[:, column], float(np.ptp(shap)))
        points = ax.scatter(
            shap[:, column], heights, 9, shades, cmap=colours, vmin=0, vmax=1, plotnonfinite=True
        )
    ax.axvline(0, color="0.7", linewidth=1, zorder=0)
    ax.set_yticks(range(len(shown)), [plain(names[column]) for column in shown])
    ax.set(title="SHAP values", xlabel="Effect on the margin")
    bar = ax.figure.colorbar(points, ax=ax, label="Value (grey: missing, or a category)")
    bar.set_ticks([0, 1], labels=["Low", "High"])
    return ax
