"""Gradient-boosted trees, with XGBoost's names and model files, on any device."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import _native, _pickles, _plugins, callback
from ._batches import DataIter
from ._booster import Booster
from ._matrix import DMatrix, ExtMemQuantileDMatrix, QuantileDMatrix
from ._native import GraftError
from ._plots import plot_importance, plot_learning_curves, plot_shap
from ._plugins import devices, load_plugin, plugins, prefix
from ._team import Team
from ._training import cv, train
from ._tree_plot import plot_tree

if TYPE_CHECKING:
    from ._classifier import GraftClassifier
    from ._classifier import GraftClassifier as XGBClassifier
    from ._estimator import GraftModel
    from ._estimator import GraftModel as XGBModel
    from ._ranker import GraftRanker
    from ._ranker import GraftRanker as XGBRanker
    from ._regressor import GraftRegressor
    from ._regressor import GraftRegressor as XGBRegressor

__version__ = _native.version
__all__ = [
    "Booster",
    "DMatrix",
    "DataIter",
    "ExtMemQuantileDMatrix",
    "GraftClassifier",
    "GraftError",
    "GraftModel",
    "GraftRanker",
    "GraftRegressor",
    "QuantileDMatrix",
    "Team",
    "XGBClassifier",
    "XGBModel",
    "XGBRanker",
    "XGBRegressor",
    "callback",
    "cv",
    "devices",
    "load_plugin",
    "plot_importance",
    "plot_learning_curves",
    "plot_shap",
    "plot_tree",
    "plugins",
    "prefix",
    "train",
]

# These import scikit-learn, which takes a second, so they wait until they are wanted.
_ESTIMATORS = {
    "GraftClassifier": "._classifier",
    "GraftModel": "._estimator",
    "GraftRanker": "._ranker",
    "GraftRegressor": "._regressor",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        ours = name.replace("XGB", "Graft")
        if ours not in _ESTIMATORS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_ESTIMATORS[ours], __name__), ours)


def __dir__() -> list[str]:
    return __all__


_pickles.public(GraftError)
_native.search(_plugins.offered_folders())
