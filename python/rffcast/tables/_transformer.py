"""The preprocessing as a step of scikit-learn pipelines."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from rffcast._inputs.arrays import Floats, as_matrix
from rffcast._inputs.classes import encode_labels, holds_labels
from rffcast.tables._choosing import Columns, infer_schema
from rffcast.tables._encoding import Encoder
from rffcast.tables._pandas import Series, pd
from rffcast.tables._schema import Schema
from rffcast.tables._table import Table


def _target(y: Any) -> Series:
    if holds_labels(y):
        return pd.Series(pd.Categorical(encode_labels(y)[1]))
    return pd.DataFrame(as_matrix(y, "y", vector=True)).squeeze(axis=1)


class TableEncoder(TransformerMixin, BaseEstimator):
    """Turns a frame of numbers, dates and text, with gaps, into the matrix that the commands would use.

    As with scikit-learn's TargetEncoder, train on what `fit_transform` returns: there no row's inputs depend on its
    own target.

    Args:
        schema: That of a Table, whose columns and spellings it then takes. By default they are inferred in `fit`.
        drop, categorical, keep: As in read_table, where there is no schema.

    Attributes:
        encoding_: The schema and the treatment of each column.
    """

    def __init__(
        self, schema: Schema | None = None, *, drop: Columns = (), categorical: Columns = (), keep: Columns = ()
    ) -> None:
        self.schema = schema
        self.drop = drop
        self.categorical = categorical
        self.keep = keep

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        self.fit_transform(X, y, groups)
        return self

    def fit_transform(self, X: Any, y: Any = None, groups: Any = None) -> Floats:
        """`y` and `groups` matter only to columns of over 50 categories."""
        check_consistent_length(X, y, groups)
        schema = self.schema or infer_schema(X, self.drop, self.categorical, self.keep)
        table = Table(schema.conform(X), None if y is None else _target(y), schema, groups=groups)
        encoder = Encoder(table)
        self.encoding_, self.n_features_in_ = encoder.encoding, np.shape(X)[1]
        return encoder(table)

    def transform(self, X: Any) -> Floats:
        """Columns are matched by name, or those of an array by position."""
        check_is_fitted(self)
        return self.encoding_.transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.encoding_.names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags
