"""The model file, as docs/models.md specifies it. cpp/src/storage reads it too."""

import json
import zlib
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from rffcast._inputs.arrays import Floats
from rffcast._inputs.classes import Labels
from rffcast._runtime.optional import need
from rffcast._storage.drafts import replacing
from rffcast._storage.model import ARRAYS, SavedModel
from rffcast.tables._encoding import Encoding
from rffcast.tables._schema import Schema
from rffcast.tables._treatments import Date, Effect, Number, OneHot, Plain, Treatment

_VERSION = 2  # of classifiers. Regressors keep version 1, which older releases read
_TREATMENTS: dict[str, type[Treatment]] = {
    "plain": Plain,
    "number": Number,
    "date": Date,
    "one_hot": OneHot,
    "effect": Effect,
}


def _checksum(description: str, arrays: dict[str, Floats]) -> str:
    crc = zlib.crc32(description.encode())
    for name in ARRAYS:
        crc = zlib.crc32(arrays[name].data, crc)
    return str(crc)


def _plain_labels(classes: Labels) -> list[Any]:
    labels = [label.item() if isinstance(label, np.generic) else label for label in classes.tolist()]
    for label, given in zip(labels, classes, strict=True):
        fits = -(2**63) <= label < 2**63 if isinstance(label, int) else isinstance(label, str | float)
        if classes.dtype.kind in "mM" or not fits:
            raise ValueError(f"model has the class {given!r}, but a file holds only text, booleans and 64-bit numbers")
    return labels


def _describe(model: SavedModel) -> str:
    schema, labels = asdict(model.encoding.schema), {cls: label for label, cls in _TREATMENTS.items()}
    kinds = schema.pop("kinds")
    columns = [
        {"name": name, "kind": kinds[name], "treatment": labels[type(treat)], "settings": asdict(treat)}
        for name, treat in model.encoding.treatments.items()
    ]
    description: dict[str, Any] = {"features": model.features, "table": schema, "columns": columns}
    if model.classes is not None:
        description |= {"classes": _plain_labels(model.classes), "calibration": model.calibration}
    return json.dumps(description, allow_nan=False)


def _treatment(label: str, settings: dict[str, Any]) -> Treatment:
    return Date(Number(**settings["time"]), settings["cycles"]) if label == "date" else _TREATMENTS[label](**settings)


def _build(description: dict[str, Any], arrays: dict[str, Floats]) -> SavedModel:
    columns = description["columns"]
    schema = Schema({column["name"]: column["kind"] for column in columns}, **description["table"])
    treatments = {column["name"]: _treatment(column["treatment"], column["settings"]) for column in columns}
    model = SavedModel(description["features"], arrays, Encoding(schema, treatments))
    if labels := description.get("classes"):
        classes = np.array(labels, None if len(set(map(type, labels))) == 1 else object)
        model = replace(model, classes=classes, calibration=tuple(description["calibration"]))
    model.scores(np.zeros((1, len(model.encoding.names))))  # the core checks that the shapes agree
    return model


def save(model: Any, path: str | PathLike[str]) -> None:
    """Write a fitted model to one file with no pickle in it. An existing file is replaced only by a complete one.

    Args:
        model: An RFFRidge or RFFRidgeClassifier, alone or in a Pipeline after a TableEncoder or a StandardScaler; or
            what `load` returned.
    """
    if not isinstance(model, SavedModel):
        need("sklearn", "saving an estimator")
        from rffcast._storage.pipelines import convert

        model = convert(model)
    description = _describe(model)
    metadata = {"format": "rffcast", "version": str(1 if model.classes is None else _VERSION), "model": description}
    metadata["crc32"] = _checksum(description, model.arrays)
    with replacing(Path(path)) as draft:
        draft.write_bytes(need("safetensors.numpy", "saving a model").save(model.arrays, metadata))


def load(path: str | PathLike[str]) -> SavedModel:
    """Read what `save` or `rffcast fit` wrote. No code in the file can run."""
    safetensors = need("safetensors", "loading a model")
    Path(path).open("rb").close()  # safetensors does not say which file it cannot open
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if (version := int(metadata.get("version", 0))) < 1 or metadata.get("format") != "rffcast":
                raise ValueError("it is not marked as one")
            if version <= _VERSION:
                arrays = {name: file.get_tensor(name) for name in ARRAYS}
                if metadata["crc32"] != _checksum(metadata["model"], arrays):
                    raise ValueError("its checksum does not match")
                return _build(json.loads(metadata["model"]), arrays)
    except (safetensors.SafetensorError, ValueError, LookupError, TypeError) as error:
        raise ValueError(f"{path} is damaged, or is not an rffcast model ({error})") from error
    raise ValueError(f"{path} has the newer format version {version}, but this rffcast reads {_VERSION}: upgrade it")
