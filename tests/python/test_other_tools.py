"""The tools that read XGBoost's files agree with Graft on its models."""

import graftboost as gb
import numpy as np
import pytest

shap = pytest.importorskip("shap")
treelite = pytest.importorskip("treelite")
xgboost = pytest.importorskip("xgboost")


@pytest.fixture(params=[None, [40], [30, 50]], ids=["regression", "binary", "multiclass"])
def saved(request, numbers, tmp_path):
    x, y = numbers
    x[::7, 1] = np.nan
    kind = gb.GraftClassifier if request.param else gb.GraftRegressor
    model = kind(n_estimators=10).fit(x, np.digitize(y, request.param) if request.param else y)
    model.save_model(tmp_path / "model.json")
    return model.get_booster(), x, tmp_path / "model.json"


def test_shap_gives_the_same_values(saved):
    model, x, path = saved
    ours = model.predict(x, pred_contribs=True, strict_shape=True)
    explainer = shap.TreeExplainer(xgboost.Booster(model_file=path))
    for _ in ("through XGBoost", "by its own algorithm"):
        # Its own check starts all classes from the first one's score, for XGBoost's models too.
        theirs = explainer.shap_values(x, check_additivity=False)
        theirs = theirs.reshape(800, 5, -1).transpose(0, 2, 1)
        np.testing.assert_allclose(ours[..., :-1], theirs, atol=1e-4)
        explainer.model.model_type = "internal"


def test_treelite_gives_the_same_predictions(saved):
    model, x, path = saved
    theirs = treelite.gtil.predict(treelite.frontend.load_xgboost_model(path), x)
    np.testing.assert_allclose(theirs.squeeze(), model.predict(x), rtol=1e-5)


def test_treelite_takes_categories_in_the_plain_form(table, tmp_path):
    frame, y = table
    model = gb.GraftRegressor(n_estimators=10).fit(frame, y)
    model.save_model(tmp_path / "model.json", plain=True)
    codes = frame.assign(wood=np.unique(frame.wood, return_inverse=True)[1]).to_numpy(np.float32)
    theirs = treelite.gtil.predict(
        treelite.frontend.load_xgboost_model(tmp_path / "model.json"), codes
    )
    np.testing.assert_allclose(theirs.squeeze(), model.predict(frame), rtol=1e-5)
