"""CuPy's and PyTorch's arrays. With GRAFT_REQUIRE_GPU set, a missing GPU fails these."""

import os
import pickle

import graftboost as gb
import numpy as np
import pytest
from helpers import trained, trees


@pytest.fixture(params=["cupy", "torch"])
def to_gpu(request):
    if "cuda:0" not in [device.id for device in gb.devices()]:
        assert "cuda" not in os.environ.get("GRAFT_REQUIRE_GPU", "")
        pytest.skip("there is no CUDA device")
    library = pytest.importorskip(request.param)
    return library.asarray if request.param == "cupy" else lambda x: library.as_tensor(x).cuda()


def to_host(array):
    assert array.__dlpack_device__()[0] == 2
    return array.get() if hasattr(array, "get") else array.cpu().numpy()


def test_arrays_on_a_gpu_train_there_to_the_same_model(numbers, to_gpu):
    x, y = numbers
    expected = trained(gb.DMatrix(x, y)).save_raw()
    for given in (to_gpu(x), to_gpu(x.astype(np.float64)), to_gpu(x.T.copy()).T):
        for kind in (gb.DMatrix, gb.QuantileDMatrix):
            model = trained(kind(given, to_gpu(y)))
            assert model.save_raw() == expected
            assert ("device", "cuda:0") in model.__getstate__()["parameters"]


@pytest.mark.parametrize("options", [{}, {"pred_contribs": True}, {"pred_leaf": True}])
def test_results_stay_on_the_gpu(numbers, to_gpu, options):
    x, y = numbers
    model = trained(gb.DMatrix(x, y))
    for rows in (800, 1):
        result = model.predict(to_gpu(x[:rows]), **options)
        assert type(result) is type(to_gpu(x))
        np.testing.assert_array_equal(to_host(result), model.predict(x[:rows], **options))
    assert (
        tuple(model.predict(to_gpu(x[:0]), **options).shape)
        == model.predict(x[:0], **options).shape
    )


@pytest.mark.parametrize("objective", ["binary:logistic", "multi:softmax"])
@pytest.mark.parametrize("edges", [[40], [30, 50]])
def test_the_classifier_answers_on_the_gpu(numbers, to_gpu, edges, objective):
    x, y = numbers[0], 3 * np.digitize(numbers[1], edges) + 1
    options = {"objective": objective, "n_estimators": 40, "early_stopping_rounds": 3}
    expected = gb.GraftClassifier(**options).fit(x, y)
    model = pickle.loads(pickle.dumps(gb.GraftClassifier(**options).fit(to_gpu(x), to_gpu(y))))
    assert trees(model) == trees(expected)
    np.testing.assert_array_equal(to_host(model.predict(to_gpu(x))), expected.predict(x))
    np.testing.assert_allclose(
        to_host(model.predict_proba(to_gpu(x))), expected.predict_proba(x), atol=1e-6
    )


def test_batches_and_objectives_may_use_the_gpu(numbers, to_gpu):
    x, y = numbers
    expected = trees(trained(gb.DMatrix(x, y), base_score=0.5))

    def batches():
        return ((to_gpu(x[at : at + 300]), to_gpu(y[at : at + 300])) for at in range(0, 800, 300))

    def loss(margins, _):
        return to_gpu(margins) - to_gpu(y), to_gpu(np.ones(800))

    for data in (gb.QuantileDMatrix(batches), gb.DMatrix(batches()), gb.QuantileDMatrix(x, y)):
        assert trees(gb.train({"max_depth": 3, "device": "cuda"}, data, 4, obj=loss)) == expected


def test_work_that_is_queued_on_the_callers_stream_is_waited_for(numbers, to_gpu):
    x, y = numbers
    model = trained(gb.DMatrix(x, y))
    given, slow = to_gpu(np.zeros_like(x)), to_gpu(np.ones((4000, 4000), np.float32))
    later = to_gpu(x)
    library = __import__(type(given).__module__.partition(".")[0])
    stream = (
        library.cuda.Stream(non_blocking=True) if hasattr(given, "get") else library.cuda.Stream()
    )
    with stream if hasattr(given, "get") else library.cuda.stream(stream):
        for _ in range(20):
            slow = slow @ slow
        given += later
        np.testing.assert_array_equal(to_host(model.predict(given)), model.predict(x))
