"""Dumps, importance and plots."""

import json
import shutil

import matplotlib
import pytest
import xgboost as xgb
from sample import X, Y, train, with_xgboost

matplotlib.use("Agg")

TYPES = ["weight", "gain", "cover", "total_gain", "total_cover"]


@pytest.fixture(scope="module")
def booster():
    return train({"max_depth": 3}, xgb.DMatrix(X, Y, feature_names=list("abcd")))


def test_dumps_and_scores_are_xgboosts(booster):
    dump, scores = with_xgboost(
        "(lambda b: (b.get_dump(with_stats=True), [b.get_score(importance_type=t) for t in types]))"
        "(xgb.Booster(model_file=model))",
        model=booster.save_raw(),
        types=TYPES,
    )
    assert booster.get_dump(with_stats=True) == dump
    for kind, theirs in zip(TYPES, scores, strict=True):
        assert booster.get_score(importance_type=kind) == pytest.approx(theirs, rel=1e-5)


def test_a_feature_map_names_the_columns(booster, tmp_path):
    path = tmp_path / "map.txt"
    path.write_text("0\tage\tq\n1\tx\tq\n2\ty\tq\n3\tz\tq\n")
    assert json.loads(booster.get_dump(path, dump_format="json")[0])["split"] == "age"
    assert booster.get_score(path)["age"] == booster.get_score()["a"]


def test_the_trees_become_a_frame(booster):
    counts = booster.trees_to_dataframe().Feature.value_counts().drop("Leaf")
    assert counts.to_dict() == booster.get_score()


def test_importance_is_plotted(booster):
    axes = xgb.plot_importance(booster, importance_type="total_gain")
    scores = booster.get_score(importance_type="total_gain")
    assert [bar.get_width() for bar in axes.patches] == sorted(scores.values())
    assert axes.get_yticklabels()[-1].get_text() == "a"


def test_a_tree_is_drawn_in_the_callers_style(booster):
    pytest.importorskip("graphviz")
    style = {"rankdir": "LR", "yes_color": "#123456", "leaf_node_params": {"shape": "box"}}
    source = xgb.to_graphviz(booster, **style).source
    assert "rankdir=LR" in source
    assert source.count('color="#123456"') == 7
    assert source.count('shape="box"') == 8
    if shutil.which("dot") is None:
        pytest.skip("Graphviz's dot is not installed")
    assert xgb.plot_tree(booster, **style).images[0].get_array().std() > 0
