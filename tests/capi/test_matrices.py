"""DMatrix from each kind of source, its fields, and iterators."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost as xgb
from numpy.testing import assert_array_equal
from sample import CLASSES, FRAME, PRICE, ROWS, WEIGHTS, Batches, X, Y, train, trees

SPARSE = scipy.sparse.coo_matrix((X[~np.isnan(X)], np.nonzero(~np.isnan(X))))


@pytest.mark.parametrize("kind", [xgb.DMatrix, xgb.QuantileDMatrix])
@pytest.mark.parametrize(
    ("data", "missing"),
    [
        (np.asfortranarray(X, np.float64), None),
        (np.nan_to_num(X, nan=-999), -999),
        (SPARSE.tocsr(), None),
        (pd.DataFrame(X), None),
    ],
)
def test_every_layout_trains_and_predicts_alike(kind, data, missing):
    booster, expected = train(data=kind(data, Y, missing=missing)), train()
    assert trees(booster) == trees(expected)
    predictions = expected.inplace_predict(data, missing=missing or np.nan)
    assert_array_equal(predictions, expected.predict(xgb.DMatrix(X)))


def test_csc_and_arrow_train_alike():
    assert trees(train(data=xgb.DMatrix(SPARSE.tocsc(), Y))) == trees(train())
    table = pytest.importorskip("pyarrow").Table.from_pandas(pd.DataFrame(X))
    assert trees(train(data=xgb.DMatrix(table, Y))) == trees(train())


def test_text_files_train_alike(tmp_path):
    np.savetxt(tmp_path / "data.csv", np.c_[Y, X], delimiter=",")
    (tmp_path / "data.txt").write_text(
        "".join(
            " ".join([str(y), *(f"{at}:{x}" for at, x in enumerate(row) if x == x)]) + "\n"
            for y, row in zip(Y, X, strict=True)
        )
    )
    for uri in ("data.csv?format=csv&label_column=0", "data.txt?format=libsvm"):
        data = xgb.DMatrix(f"{tmp_path}/{uri}")
        assert data.feature_names is None
        assert trees(train(data=data)) == trees(train())


def test_a_binary_file_keeps_all_that_a_model_needs(tmp_path):
    data = xgb.DMatrix(FRAME, PRICE, weight=WEIGHTS, enable_categorical=True)
    data.save_binary(tmp_path / "train.buffer")
    loaded = xgb.DMatrix(tmp_path / "train.buffer")
    assert train(data=loaded).save_raw() == train(data=data).save_raw()


def test_fields_read_back_as_they_were_set():
    data = xgb.DMatrix(X)
    assert data.get_label().size == data.get_weight().size == data.get_base_margin().size == 0
    assert data.feature_names is data.feature_types is None
    margins = np.c_[Y, -Y]
    data.set_info(
        label=margins, weight=WEIGHTS, base_margin=margins.ravel(), qid=np.arange(ROWS) // 200
    )
    data.set_info(feature_names=list("abcd"), feature_types=["q", "float", "int", "i"])
    assert_array_equal(data.get_label().reshape(-1, 2), margins)
    assert_array_equal(data.get_base_margin().reshape(-1, 2), margins)
    assert_array_equal(data.get_weight(), WEIGHTS)
    assert_array_equal(data.get_group(), [200] * 3)
    assert (data.feature_names, data.feature_types) == (list("abcd"), ["q", "float", "int", "i"])
    assert (data.get_data() != SPARSE).nnz == 0


def test_a_field_that_changes_between_rounds_is_used():
    data, booster = xgb.DMatrix(X, Y), xgb.Booster()
    booster.update(data, 0)
    data.set_weight(WEIGHTS)
    booster.update(data, 1)
    assert trees(booster) == trees(train({}, data, 1, xgb_model=train(rounds=1)))
    assert trees(booster) != trees(train(rounds=2))


def test_a_slice_takes_rows_in_any_order():
    rows = [5, 3, 5, 599]
    part = xgb.DMatrix(X, Y, feature_names=list("abcd")).slice(rows)
    assert_array_equal(part.get_label(), Y[rows])
    assert_array_equal(part.get_data().toarray(), np.nan_to_num(X[rows]))
    assert part.feature_names == list("abcd")
    with pytest.raises(xgb.core.XGBoostError, match="groups"):
        xgb.DMatrix(X, group=[ROWS]).slice(rows)


KINDS = [xgb.DMatrix, xgb.QuantileDMatrix, xgb.ExtMemQuantileDMatrix]


def from_batches(kind, folder, options=None, **arrays):
    cache = None if kind is xgb.QuantileDMatrix else folder / "cache"
    return kind(Batches(cache, **arrays), enable_categorical=True, **options or {})


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("parameters", "arrays"),
    [
        ({}, {"data": X, "label": Y, "weight": WEIGHTS, "base_margin": -Y}),
        ({}, {"data": SPARSE.tocsr(), "label": np.c_[Y, -Y]}),
        ({}, {"data": FRAME, "label": PRICE}),
        ({"objective": "rank:ndcg"}, {"data": X, "label": CLASSES, "qid": np.arange(ROWS) // 20}),
    ],
)
def test_batches_train_as_the_whole_does(kind, parameters, arrays, tmp_path):
    data, whole = (
        from_batches(kind, tmp_path, **arrays),
        xgb.DMatrix(**arrays, enable_categorical=True),
    )
    booster = train(parameters, data)
    assert booster.save_raw() == train(parameters, whole).save_raw()
    assert_array_equal(booster.predict(data), booster.predict(whole))
    assert (data.num_nonmissing(), data.feature_types) == (
        whole.num_nonmissing(),
        whole.feature_types,
    )


@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize("reference", KINDS)
def test_a_validation_set_takes_the_training_sets_cuts(kind, reference, tmp_path):
    bins = {"max_bin": 16}
    training = from_batches(reference, tmp_path, reference in KINDS[1:] and bins, data=X, label=Y)
    held = from_batches(kind, tmp_path, bins | {"ref": training}, data=X + 0.1, label=Y)
    history = {}
    booster = train(bins, training, evals=[(held, "held")], evals_result=history)
    error = np.sqrt(np.mean((booster.inplace_predict(X + 0.1) - Y) ** 2))
    assert history["held"]["rmse"][-1] == pytest.approx(error)


def test_training_must_have_the_matrixs_max_bin():
    with pytest.raises(xgb.core.XGBoostError, match="max_bin=16"):
        train(data=xgb.QuantileDMatrix(X, Y, max_bin=16))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("good", [0, 1])
def test_an_iterators_exception_reaches_the_caller(kind, good):
    class Failing(Batches):
        def next(self, input_data):
            if self.given == good:
                raise KeyError("no more")
            return super().next(input_data)

    with pytest.raises(KeyError, match="no more"):
        kind(Failing(data=X, label=Y))
