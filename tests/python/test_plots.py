"""Each plot shows the model's own numbers."""

import graftboost as gb
import matplotlib
import numpy as np
import pytest
from helpers import trained
from matplotlib import pyplot

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def _drawn():
    yield
    for number in pyplot.get_fignums():
        pyplot.figure(number).canvas.draw()
    pyplot.close("all")


def labels(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def test_importance_has_the_largest_bar_on_top(table):
    model = gb.GraftRegressor(n_estimators=4).fit(*table)
    scores = model.get_booster().get_score(importance_type="gain")
    ax = gb.plot_importance(model, importance_type="gain", max_num_features=2)
    assert labels(ax) == sorted(scores, key=scores.get)[-2:]
    assert [bar.get_width() for bar in ax.patches] == sorted(scores.values())[-2:]


def test_learning_curves_come_from_an_estimator_or_from_cv(numbers):
    model = gb.GraftRegressor(n_estimators=4, eval_metric=["mae", "rmse"])
    model.fit(*numbers, eval_set=[numbers])
    (line,) = gb.plot_learning_curves(model, metric="mae").lines
    assert list(line.get_ydata()) == model.evals_result()["validation_0"]["mae"]
    table = gb.cv({"objective": "reg:gamma"}, gb.DMatrix(numbers[0], abs(numbers[1])), 3)
    ax = gb.plot_learning_curves(table)
    assert [line.get_label() for line in ax.lines] == ["train", "test"]
    assert list(ax.lines[1].get_ydata()) == list(table[f"test-{ax.get_ylabel()}-mean"])


def test_a_tree_has_a_box_for_each_node(table):
    model = trained(gb.DMatrix(table[0].rename(columns={"age": "$_$"}), table[1]))
    nodes = model.trees_to_dataframe().query("Tree == 1")
    texts = [text.get_text() for text in gb.plot_tree(model, tree_idx=1).texts]
    assert len(texts) == 2 * len(nodes) - 1
    assert {f"{leaf:.4g}" for leaf in nodes.query("Feature == 'Leaf'").Gain} < set(texts)
    assert any(text.startswith("wood in\n{") and "élm" in text for text in texts)
    assert len(gb.plot_tree(model, max_depth=1, with_stats=True).texts) == 5


def test_shap_has_a_point_for_each_row_coloured_by_its_own_column(table):
    frame, y = table
    model = trained(gb.DMatrix(frame, y))
    ax = gb.plot_shap(model, frame[frame.columns[::-1]])
    points = ax.collections[labels(ax).index("age")]
    np.testing.assert_array_equal(
        points.get_offsets()[:, 0], model.predict(frame, pred_contribs=True)[:, 0]
    )
    assert np.corrcoef(points.get_array(), frame.age)[0, 1] > 0.99
    with pytest.raises(ValueError, match="output=0"):
        gb.plot_shap(trained(gb.DMatrix(frame, np.c_[y, y])), frame)
