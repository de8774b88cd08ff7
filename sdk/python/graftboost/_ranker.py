"""GraftRanker."""

from collections.abc import Sequence
from functools import partialmethod
from typing import TYPE_CHECKING, Any, Self

from . import _native, _pickles
from ._booster import Booster, ModelSource
from ._calls import relayed
from ._estimator import GraftModel, per_set
from ._frames import without_column
from ._matrix import DMatrix


@_pickles.public
class GraftRanker(GraftModel):
    """Orders the rows of each query. GraftModel describes the arguments.

    The queries are given as `qid`, as the sizes `group`, or as a frame's column "qid".
    """

    if not TYPE_CHECKING:
        __init__ = partialmethod(GraftModel.__init__, objective="rank:ndcg")

    def _matrix(self, data: Any, least_rows: int = 1, **fields: Any) -> DMatrix:
        data, queries = without_column(data, "qid")
        if queries is not None and fields.get("qid") is None and fields.get("group") is None:
            fields["qid"] = queries
        return super()._matrix(data, least_rows, **fields)

    def _grouped(self, **fields: Any) -> DMatrix:
        matrix = self._matrix(**fields)
        if len(matrix._dataset.queries()) == 0:
            raise ValueError('ranking needs the queries: give qid or group, or a column "qid"')
        return matrix

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        group: Any = None,
        qid: Any = None,
        sample_weight: Any = None,
        base_margin: Any = None,
        eval_set: Sequence[Any] | None = None,
        eval_group: Sequence[Any] | None = None,
        eval_qid: Sequence[Any] | None = None,
        verbose: bool | int | None = True,
        xgb_model: ModelSource | Booster | GraftModel | None = None,
        sample_weight_eval_set: Sequence[Any] | None = None,
        base_margin_eval_set: Sequence[Any] | None = None,
        feature_weights: Any = None,
    ) -> Self:
        """Weights are of the groups, or of the rows and equal within each group."""
        self._require_labels(X, y)
        dtrain = self._grouped(
            data=X, label=y, group=group, qid=qid, weight=sample_weight, base_margin=base_margin
        )
        sets = per_set(
            eval_set,
            group=eval_group,
            qid=eval_qid,
            weight=sample_weight_eval_set,
            base_margin=base_margin_eval_set,
        )
        evals = [self._grouped(**fields) for fields in sets]
        self._adopt(self._fit(dtrain, evals, verbose, xgb_model, feature_weights))
        return self

    @relayed
    def score(self, X: Any, y: Any, qid: Any = None) -> float:
        """The last of the metrics that are given by name: by default, the objective's own."""
        dataset = self._grouped(data=X, label=y, qid=qid)._dataset
        return _native.evaluate(self.get_booster()._learner, "", dataset)[-1][2]
