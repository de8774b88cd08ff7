"""Every way in gives the same model, and copies no more than it must."""

import gc
import weakref

import graftboost as gb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import FIT, trained, trees
from scipy import sparse


def unaligned(x):
    records = np.zeros(x.shape, [("pad", "u1"), ("value", ">f8")])
    records["value"] = x
    return records["value"]


ARRAYS = {
    "column-major": np.asfortranarray,
    "float64": lambda x: x.astype(np.float64),
    "float16": lambda x: x.astype(np.float16),
    "long double": lambda x: x.astype(np.longdouble),
    "uint8": lambda x: x.astype(np.uint8),
    "objects": lambda x: x.astype(object),
    "backwards": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned big-endian": unaligned,
    "lists": np.ndarray.tolist,
    "csr": sparse.csr_array,
    "csc": sparse.csc_matrix,
    "coo": sparse.coo_array,
    "lil": sparse.lil_array,
    "dok": sparse.dok_array,
}


@pytest.mark.parametrize("form", ARRAYS)
def test_each_kind_of_array_gives_the_same_model_and_predictions(numbers, form):
    x, y = numbers[0] + 1, numbers[1]
    expected = trained(gb.DMatrix(x, y))
    model = trained(gb.DMatrix(ARRAYS[form](x), y.tolist()))
    assert model.save_raw() == expected.save_raw()
    np.testing.assert_array_equal(model.predict(ARRAYS[form](x)), expected.predict(x))


def test_any_value_or_a_mask_may_stand_for_missing(numbers):
    x, y = numbers
    expected = trained(gb.DMatrix(np.where(x == 7, np.nan, x), y)).save_raw()
    huge = np.where(x == 7, 2**62 + 1, x.astype(np.int64))
    for data in (
        gb.DMatrix(x, y, missing=7),
        gb.DMatrix(huge, y, missing=np.int64(2**62 + 1)),
        gb.DMatrix(np.ma.masked_equal(x, 7), y),
    ):
        assert trained(data).save_raw() == expected


FRAMES = {
    "as it is": lambda f: f,
    "objects": lambda f: f.astype(object),
    "categories": lambda f: f.astype(
        {"wood": pd.CategoricalDtype(["yew", "unused", "oak", "fir", "élm", "ash"])}
    ),
    "nullable": lambda f: f.convert_dtypes(),
    "backed by Arrow": lambda f: f.convert_dtypes(dtype_backend="pyarrow"),
    "sparse": lambda f: f.astype({"height": pd.SparseDtype(float)}),
    "Arrow": pa.Table.from_pandas,
    "Arrow in chunks": lambda f: pa.Table.from_batches(pa.table(f).to_batches(3)),
    "Arrow batch": pa.RecordBatch.from_pandas,
    "Polars": pl.from_pandas,
    "Polars categories": lambda f: pl.from_pandas(f).cast({"wood": pl.Categorical}),
}


@pytest.mark.parametrize("form", FRAMES)
def test_each_kind_of_frame_gives_the_model_of_its_csv(table, form, tmp_path):
    frame, y = table
    frame.loc[::17, "wood"] = None
    frame.assign(y=y).to_csv(tmp_path / "data.csv", index=False)
    expected = trained(gb.DMatrix(tmp_path / "data.csv", label="y"))
    model = trained(gb.DMatrix(FRAMES[form](frame), y))
    assert model.save_raw() == expected.save_raw()
    np.testing.assert_array_equal(model.predict(FRAMES[form](frame)), expected.predict(frame))
    assert model.predict(FRAMES[form](frame.iloc[:1])[:0]).shape == (0,)


@pytest.mark.parametrize(
    "wrap", [np.asarray, np.asfortranarray, lambda x: pd.DataFrame(x, copy=False)]
)
def test_floats_are_read_in_place(numbers, wrap):
    x = wrap(numbers[0].copy())
    data = gb.DMatrix(x, numbers[1])
    model = trained(data)
    cells = np.asarray(x).view()
    cells.flags.writeable = True
    cells[:] = 0
    assert len(set(model.predict(data))) == 1


def test_a_matrix_keeps_its_array_alive_and_no_longer(numbers):
    x = numbers[0].copy()
    watched = weakref.ref(x)
    data = gb.DMatrix(x, numbers[1])
    del x
    model = trained(data)
    assert watched() is not None
    del data
    gc.collect()
    assert watched() is None
    assert model.num_boosted_rounds() == 4


def test_columns_are_matched_by_name():
    frame = pd.DataFrame({"p": [0, 0, 1, 1], "q": [0, 1, 0, 1]})
    y = 10 * frame.p + frame.q
    model = gb.train(FIT, gb.DMatrix(frame, y), 1)
    estimator = gb.GraftRegressor(n_estimators=1, **FIT).fit(frame, y)
    for predict in (model.predict, estimator.predict):
        np.testing.assert_allclose(predict(frame[["q", "p"]]), [0, 1, 10, 11], atol=1e-5)
        swapped = predict(frame[["q", "p"]], validate_features=False)
        np.testing.assert_allclose(swapped, [0, 10, 1, 11], atol=1e-5)
        with pytest.raises(ValueError, match='no column "q"'):
            predict(frame[["p"]])


def test_categories_are_matched_by_name_and_a_new_one_is_missing():
    frame = pd.DataFrame({"wood": pd.Categorical(["ash", "elm", "oak", None])})
    model = gb.train(FIT, gb.DMatrix(frame, [1, 5, 9, 20]), 1)
    assert model.predict(pd.DataFrame({"wood": pd.Categorical(["oak"])})) == pytest.approx(9)
    with pytest.warns(UserWarning, match='"yew"') as caught:
        assert model.predict(pd.DataFrame({"wood": ["yew"]})) == pytest.approx(20)
    assert caught[0].filename == __file__


def test_integer_categories_stay_the_same_when_a_gap_makes_them_floats():
    model = gb.train(FIT, gb.DMatrix(pd.DataFrame({"zip": pd.Categorical([9, 10])}), [1, 5]), 1)
    for zips in ([10, 9], pd.Series([10, 9, np.nan]).astype("category")):
        np.testing.assert_allclose(model.predict(pd.DataFrame({"zip": zips}))[:2], [5, 1])


@pytest.mark.parametrize(
    "column", [pd.to_datetime(["2024-01-31", "2024-02-01"]), [1, "two"], [[1], [2]]]
)
def test_a_column_of_anything_else_is_named(column):
    with pytest.raises(TypeError, match='column "odd" holds'):
        gb.DMatrix(pd.DataFrame({"x": [1, 2], "odd": column}))


def test_fields_are_set_read_sliced_and_saved(tmp_path):
    data = gb.DMatrix(
        np.arange(12).reshape(6, 2),
        pd.Series([1, 0, 2, 1, 0, 1], dtype="Int64"),
        weight=[1, 2, 3],
        group=[2, 3, 1],
        feature_names=["a", "b"],
        feature_types=["int", "q"],
    )
    data.set_base_margin(np.arange(12).reshape(6, 2))
    data.save_binary(tmp_path / "data.graft")
    loaded = gb.DMatrix(tmp_path / "data.graft")
    assert (loaded.feature_names, loaded.feature_types) == (["a", "b"], ["int", "q"])
    part = loaded.slice([5, 0, 1])
    assert part.get_label().tolist() == [1, 1, 0]
    assert part.get_weight().tolist() == [3, 1, 1]
    assert part.get_group().tolist() == [1, 2]
    assert part.get_base_margin().tolist() == [[10, 11], [0, 1], [2, 3]]
    part.set_weight([])
    assert part.get_weight().size == 0


def test_mistakes_raise_the_usual_exceptions_with_the_cores_message(numbers, tmp_path):
    x, y = numbers
    with pytest.raises(ValueError, match="3 labels for 800 rows"):
        gb.DMatrix(x, y[:3])
    with pytest.raises(ValueError, match="row 1"):
        gb.DMatrix(x[:2], pd.Series([1, None], dtype="Int64"))
    with pytest.raises(ValueError, match="3 dimensions"):
        gb.DMatrix(x[None])
    with pytest.raises(TypeError, match="features from a dict"):
        gb.DMatrix({"x": x})
    with pytest.raises(gb.GraftError, match=r"max_dept.*max_depth"):
        gb.train({"max_dept": 3}, gb.DMatrix(x, y))
    with pytest.raises(TypeError, match="dtrain must be a DMatrix"):
        gb.train({}, x)
    for opens in (gb.DMatrix, gb.Booster().load_model, trained(gb.DMatrix(x, y)).save_model):
        with pytest.raises(FileNotFoundError, match="nowhere"):
            opens(tmp_path / "nowhere" / "file")


class Pieces(gb.DataIter):
    def __init__(self, x, y, **options):
        self.parts = list(zip(np.array_split(x, 3), np.array_split(y, 3), strict=True))
        super().__init__(**options)

    def reset(self):
        self.left = list(self.parts)

    def next(self, input_data):
        if not self.left:
            return False
        x, y = self.left.pop(0)
        input_data(data=x.copy(), label=y)
        return True


@pytest.mark.parametrize("kind", [gb.DMatrix, gb.QuantileDMatrix, gb.ExtMemQuantileDMatrix])
def test_batches_give_the_whole_arrays_model(numbers, kind, tmp_path):
    expected = trained(gb.DMatrix(*numbers)).save_raw()
    parts = Pieces(*numbers).parts
    for batches in (
        Pieces(*numbers),
        Pieces(*numbers, cache_prefix=str(tmp_path)),
        lambda: parts,
        iter(parts),
        ({"data": x, "label": y} for x, y in parts),
    ):
        assert trained(kind(batches)).save_raw() == expected
    assert list(tmp_path.iterdir()) == []


def test_a_validation_set_takes_the_training_sets_cuts(numbers):
    x, y = numbers
    logs = [{}, {}]
    training = gb.QuantileDMatrix(x[:600], y[:600], max_bin=8)
    for log, held in zip(
        logs,
        (gb.DMatrix(x[600:], y[600:]), gb.QuantileDMatrix(Pieces(x[600:], y[600:]), ref=training)),
        strict=True,
    ):
        gb.train({"max_bin": 8}, training, 3, [(held, "held")], evals_result=log)
    assert logs[0] == logs[1]


def test_estimators_take_batches_of_frames_with_their_own_categories(table):
    frame, y = table
    labels = np.array(["low", "mid", "high"])[np.digitize(y, [2.5, 4])]
    order = np.lexsort([labels, frame.wood])
    frame, labels = frame.iloc[order], labels[order]
    batches = [(frame.iloc[at : at + 50], labels[at : at + 50]) for at in range(0, 600, 50)]
    model = gb.GraftClassifier(n_estimators=3).fit(iter(batches))
    whole = gb.GraftClassifier(n_estimators=3).fit(frame, labels)
    assert trees(model) == trees(whole)
    assert model.predict(part for part, _ in batches).tolist() == whole.predict(frame).tolist()


def test_each_batch_has_groups_of_its_own():
    batch = {"data": np.eye(3), "label": [0, 1, 0], "group": [2, 1]}
    assert gb.DMatrix(lambda: [batch, batch]).get_group().tolist() == [2, 1, 2, 1]


@pytest.mark.parametrize("failing_pass", [0, 1])
def test_an_iterators_exception_comes_out_as_itself(numbers, failing_pass):
    passes = iter(range(100))

    def batches():
        yield numbers
        if next(passes) == failing_pass:
            raise KeyError("shard 2")
        yield numbers

    with pytest.raises(KeyError, match="shard 2"):
        trained(gb.DMatrix(batches))


def test_an_iterator_that_is_used_up_is_an_error(numbers):
    once = iter([numbers])
    with pytest.raises(ValueError, match="later pass"):
        trained(gb.DMatrix(lambda: once))
    with pytest.raises(ValueError, match="no batches"):
        gb.DMatrix(once)
