"""Booster: a model, and the parameters to train and serve it with."""

import json
import os
from collections.abc import Iterator, Sequence
from typing import Any, Literal, TextIO

from . import _native, _pickles, _prediction
from ._calls import choice, on_a_file, relayed, warn, write_file
from ._features import cells_of
from ._functions import Functions, Metric, Objective
from ._matrix import DMatrix, require_matrix
from ._parameters import Parameters, spelled

ModelSource = str | os.PathLike[str] | bytes | bytearray


@_pickles.public
class Booster:
    """Threads may share one, and their predictions run side by side.

    `cache` is XGBoost's, and has no effect.
    """

    def __init__(
        self,
        params: Parameters | None = None,
        cache: Sequence[DMatrix] | None = None,
        model_file: "ModelSource | Booster | None" = None,
    ) -> None:
        self._learner = _native.Learner()
        if isinstance(model_file, Booster):
            if model_file._learner.has_model():
                self._learner.load_copy(model_file._learner)
            self._learner.set(model_file._learner.parameters())
            self.set_attr(**model_file.attributes())
        elif model_file is not None:
            self.load_model(model_file)
        self.set_param(params or {})

    @relayed
    def set_param(self, params: Parameters | str, value: Any = None) -> None:
        self._learner.set(spelled({params: value} if isinstance(params, str) else params))

    def _with(self, changes: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Makes the changes, and returns all the parameters."""
        self._learner.set(changes)
        return self._learner.parameters()

    def _train_on(self, dtrain: DMatrix) -> _native.Dataset:
        """Data on a GPU is trained on there, unless a device was asked for."""
        device = require_matrix(dtrain, "dtrain")._device
        if device and "device" not in dict(self._learner.parameters()):
            self.set_param("device", device)
        return dtrain._dataset

    @relayed
    def update(self, dtrain: DMatrix, iteration: int = 0, fobj: Objective | None = None) -> None:
        """Adds a round. The booster keeps `dtrain`, binned, until `reset`."""
        _native.boost(self._learner, self._train_on(dtrain), Functions(fobj, known=[dtrain]))

    def boost(self, dtrain: DMatrix, iteration: int = 0, *, grad: Any, hess: Any) -> None:
        """Adds a round from these derivatives, to which no weights are applied."""

        def given(_: object, data: DMatrix) -> tuple[Any, Any]:
            data.get_weight()
            return grad, hess

        self.update(dtrain, iteration, given)

    def reset(self) -> "Booster":
        """Lets go of the training data."""
        self._learner.release()
        return self

    @relayed
    def eval_set(
        self,
        evals: Sequence[tuple[DMatrix, str]],
        iteration: int = 0,
        feval: Metric | None = None,
        output_margin: bool = True,
    ) -> str:
        """The scores as one line, as in "[0]\\ttest-rmse:0.5".

        `feval` is given margins, or without `output_margin`, predictions.
        """
        line = f"[{iteration}]"
        for data, name in evals:
            dataset = require_matrix(data, "each of evals")._dataset
            scores = _native.evaluate(self._learner, name, dataset)
            if feval is not None:
                values = self.predict(data, output_margin=output_margin, strict_shape=True)
                own = Functions(None, feval, [data], self._learner).measure(dataset, values)
                scores += [(name, metric, value, 0) for metric, value, _ in own]
            line += "".join(f"\t{name}-{metric}:{value}" for _, metric, value, _ in scores)
        return line

    def eval(self, data: DMatrix, name: str = "eval", iteration: int = 0) -> str:
        return self.eval_set([(data, name)], iteration)

    @relayed
    def predict(
        self,
        data: Any,
        output_margin: bool = False,
        *,
        pred_leaf: bool = False,
        pred_contribs: bool = False,
        approx_contribs: bool = False,
        pred_interactions: bool = False,
        validate_features: bool = True,
        training: bool = False,
        iteration_range: tuple[int, int] = (0, 0),
        strict_shape: bool = False,
    ) -> Any:
        """For a DMatrix, or whatever makes one. CuPy and PyTorch get their result on their GPU.

        Columns are matched by name where both sides have names, or with `validate_features=False`
        by position. `training` is XGBoost's, and has no effect.
        """
        output = _prediction.output_for(
            output_margin, pred_leaf, pred_contribs, pred_interactions, approx_contribs
        )
        matrix = data if isinstance(data, DMatrix) else DMatrix(data)
        return self._predict(matrix, data, output, iteration_range, validate_features, strict_shape)

    @relayed
    def inplace_predict(
        self,
        data: Any,
        *,
        iteration_range: tuple[int, int] = (0, 0),
        predict_type: Literal["value", "margin"] = "value",
        missing: float | None = None,
        validate_features: bool = True,
        base_margin: Any = None,
        strict_shape: bool = False,
    ) -> Any:
        """As `predict`, with a value that stands for missing, or base margins."""
        if predict_type not in ("value", "margin"):
            raise ValueError(f"predict_type={predict_type!r}: it must be value or margin")
        output = _native.Output.margin if predict_type == "margin" else _native.Output.prediction
        matrix = DMatrix(data, missing=missing, base_margin=base_margin)
        return self._predict(matrix, data, output, iteration_range, validate_features, strict_shape)

    def _predict(
        self,
        matrix: DMatrix,
        source: Any,
        output: _native.Output,
        rounds: tuple[int, int],
        by_name: bool,
        strict: bool,
    ) -> Any:
        dataset = matrix._dataset if by_name else matrix._dataset.with_fields({"feature_name": []})
        like = cells_of(source) if matrix._device else None
        values = _prediction.predict(self._learner, dataset, matrix._device, like, output, rounds)
        return _prediction.shaped(values, self._learner, output, rounds, strict)

    @relayed
    def save_model(self, fname: str | os.PathLike[str], *, plain: bool = False) -> None:
        """As UBJSON if the name ends in .ubj, and else as JSON.

        The `plain` form, which more tools load, predicts the same from categories' codes.
        """
        with on_a_file():
            self._learner.save(os.fspath(fname), plain)

    def save_raw(self, raw_format: Literal["ubj", "json"] = "ubj") -> bytearray:
        if raw_format not in ("ubj", "json"):
            raise ValueError(f"raw_format={raw_format!r}: it must be ubj or json")
        return bytearray(self._learner.to_bytes(raw_format == "ubj"))

    @relayed
    def load_model(self, fname: ModelSource) -> None:
        """From a file of Graft's or XGBoost's, or from its bytes."""
        if isinstance(fname, bytes | bytearray):
            self._learner.load_bytes(bytes(fname))
        else:
            with on_a_file():
                self._learner.load(os.fspath(fname))

    def __getstate__(self) -> dict[str, Any]:
        return _pickles.versioned(
            {
                "model": self._learner.to_bytes(True) if self._learner.has_model() else None,
                "parameters": self._learner.parameters(),
                "attributes": self._learner.attributes(),
            }
        )

    @relayed
    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _pickles.fields_of(state)
        self._learner = _native.Learner()
        if state["model"] is not None:
            self._learner.load_bytes(state["model"])
        self.set_attr(**state["attributes"])
        for name, value in dict.fromkeys(state["parameters"]):
            try:
                if name == "device":
                    _native.open_device(value)
                self._learner.set([pair for pair in state["parameters"] if pair[0] == name])
            except _native.GraftError as error:
                warn(f"{name}={value} is left at its default: {error}")

    def copy(self) -> "Booster":
        return Booster(model_file=self)

    def __getitem__(self, rounds: int | slice) -> "Booster":
        """A copy with some of the rounds."""
        kept = range(self.num_boosted_rounds())[rounds]
        kept = range(kept, kept + 1) if isinstance(kept, int) else kept
        part = self.copy()
        part._learner.keep_rounds(kept.start, kept.stop, kept.step)
        part.set_attr(best_iteration=None, best_score=None)
        return part

    def __iter__(self) -> Iterator["Booster"]:
        return (self[round_] for round_ in range(self.num_boosted_rounds()))

    def attributes(self) -> dict[str, str]:
        return self._learner.attributes()

    def attr(self, key: str) -> str | None:
        return self.attributes().get(key)

    def set_attr(self, **attributes: object) -> None:
        """They are saved with the model, as strings. None removes one."""
        for name, value in attributes.items():
            self._learner.set_attribute(name, None if value is None else str(value))

    def _after_early_stopping(self, name: str) -> str:
        if (value := self.attr(name)) is None:
            raise AttributeError(f"{name} is known only after early stopping")
        return value

    @property
    def best_iteration(self) -> int:
        return int(self._after_early_stopping("best_iteration"))

    @property
    def best_score(self) -> float:
        return float(self._after_early_stopping("best_score"))

    def num_boosted_rounds(self) -> int:
        return self._learner.outline().rounds if self._learner.has_model() else 0

    def num_features(self) -> int:
        return len(self._learner.outline().categorical)

    @property
    def feature_names(self) -> list[str] | None:
        return self._learner.outline().names or None

    @feature_names.setter
    def feature_names(self, names: Sequence[str] | None) -> None:
        count = self.num_features()
        if names is not None and not len(names) == len(set(names)) == count:
            raise ValueError(f"the model needs {count} different names")
        self._learner.set_names([""] * count if names is None else list(names))

    @property
    def feature_types(self) -> list[str]:
        return ["c" if is_one else "float" for is_one in self._learner.outline().categorical]

    @property
    def classes(self) -> list[str] | None:
        """The name of each class that predictions count from 0, if the labels gave it one."""
        return self._learner.outline().classes or None

    def _column_names(self) -> list[str]:
        return self.feature_names or [f"f{i}" for i in range(self.num_features())]

    def _importance(self, kind: str) -> list[float]:
        return self._learner.importance(choice(_native.Importance, kind, "importance_type"))

    def get_score(self, *, importance_type: str = "weight") -> dict[str, float]:
        """By weight, gain, cover, total_gain or total_cover, for the columns that trees split."""
        splits, scores = self._importance("weight"), self._importance(importance_type)
        return {name: scores[i] for i, name in enumerate(self._column_names()) if splits[i] > 0}

    def get_fscore(self) -> dict[str, float]:
        return self.get_score()

    def get_dump(self, *, with_stats: bool = False, dump_format: str = "text") -> list[str]:
        """Each tree as text, json or dot."""
        return self._learner.dump(choice(_native.Dump, dump_format, "dump_format"), with_stats)

    def dump_model(
        self,
        fout: str | os.PathLike[str] | TextIO,
        *,
        with_stats: bool = False,
        dump_format: str = "text",
    ) -> None:
        trees = self.get_dump(with_stats=with_stats, dump_format=dump_format)
        if dump_format == "json":
            text = "[\n" + ",\n".join(trees) + "\n]"
        else:
            text = "".join(f"booster[{i}]:\n{tree}" for i, tree in enumerate(trees))
        if isinstance(fout, str | os.PathLike):
            write_file(fout, text.encode())
        else:
            fout.write(text)

    def trees_to_dataframe(self) -> Any:
        """A pandas frame with a row for each node, and XGBoost's columns."""
        import pandas as pd

        rows = []
        for tree, text in enumerate(self.get_dump(with_stats=True, dump_format="json")):
            nodes = [json.loads(text)]
            for node in nodes:
                nodes += node.get("children", [])
                rows.append(_node_row(tree, node))
        columns = "Tree Node ID Feature Split Yes No Missing Gain Cover Category".split()  # noqa: SIM905
        frame = pd.DataFrame(rows, columns=columns)
        return frame.sort_values(["Tree", "Node"], ignore_index=True)


def _node_row(tree: int, node: dict[str, Any]) -> dict[str, Any]:
    row = {"Tree": tree, "Node": node["nodeid"], "ID": f"{tree}-{node['nodeid']}"}
    row["Cover"] = node["cover"]
    if "leaf" in node:
        return row | {"Feature": "Leaf", "Gain": node["leaf"]}
    condition = node.get("categories", node["split_condition"])
    row["Category" if isinstance(condition, list) else "Split"] = condition
    row |= {way.title(): f"{tree}-{node[way]}" for way in ("yes", "no", "missing")}
    return row | {"Feature": node["split"], "Gain": node["gain"]}
