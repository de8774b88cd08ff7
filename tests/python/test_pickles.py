"""What each release has pickled still opens. tests/frozen has a folder for each."""

import pickle
import pickletools
from pathlib import Path

import graftboost as gb
import pandas as pd
import pytest
from helpers import trees
from sklearn.base import clone

RELEASES = sorted((Path(__file__).parents[1] / "frozen").iterdir())
CLASSES = [gb.Booster, gb.GraftModel, gb.GraftClassifier, gb.GraftRegressor, gb.GraftRanker]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The data; and by name, each model with what it predicted."""
    folder = request.param
    return pd.read_csv(folder / "data.csv"), pickle.loads((folder / "models.pkl").read_bytes())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["booster", "classifier", "regressor", "ranker"])
def test_a_released_pickle_predicts_what_it_did(release, name):
    data, models = release
    model, predicted = models[name]
    assert model.predict(data).tolist() == predicted


def test_a_released_estimator_keeps_its_arguments_and_history_and_fits_again(release):
    data, models = release
    model = models["regressor"][0]
    assert model.get_params()["gradient_width"] == "wide"
    assert model.feature_names_in_.tolist() == ["price", "wood"]
    assert len(model.evals_result()["validation_0"]["rmse"]) == 2
    assert len(trees(clone(model).fit(data[["price"]], data.clicks))) == 2


@pytest.mark.parametrize("kind", CLASSES)
def test_a_pickle_names_no_private_module(kind):
    words = [word for _, word, _ in pickletools.genops(pickle.dumps(kind()))]
    assert {word for word in words if str(word).startswith("graftboost")} == {"graftboost"}


@pytest.mark.parametrize("kind", CLASSES)
def test_a_pickle_from_a_newer_release_is_refused(kind):
    state = kind().__getstate__()
    with pytest.raises(ValueError, match="pickled by a newer release"):
        kind().__setstate__(state | {"_graft_pickle_version": state["_graft_pickle_version"] + 1})


class CopiesItsFields(gb.GraftRegressor):
    def __getstate__(self):
        return {name: value for name, value in vars(self).items() if name != "secret"}


class EditsTheState(gb.GraftRegressor):
    def __getstate__(self):
        state = super().__getstate__()
        del state["secret"]
        return state


@pytest.mark.parametrize("kind", [CopiesItsFields, EditsTheState])
def test_a_subclass_chooses_which_of_its_attributes_are_kept(numbers, kind):
    model = kind(n_estimators=2).fit(*numbers)
    model.tag = model.secret = "own"
    loaded = pickle.loads(pickle.dumps(model))
    assert vars(model).keys() ^ vars(loaded).keys() == {"secret"}
    assert (loaded.tag, trees(loaded)) == ("own", trees(model))
