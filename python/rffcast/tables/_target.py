"""The column to predict, as numbers or as classes."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from rffcast._inputs.classes import Task
from rffcast.tables._categories import key
from rffcast.tables._cells import GAPS, each_value, is_gap, refuse, sample
from rffcast.tables._names import listing
from rffcast.tables._numbers import NUMBER, TRUTH, Mark, holds_numbers, to_numbers
from rffcast.tables._pandas import Series, pd
from rffcast.tables._schema import kind_of

Form: TypeAlias = Literal["quantity", "numbered classes", "named classes"]

_NO_LABEL = GAPS - {"none", "-"}  # those two are common names of classes
_SHORT = 2  # characters: in labels like a and A, or Aa and aa, the letter case is the meaning


def _is_truth(cells: Series) -> bool:
    words = sample(cells).str.lower()
    return bool(len(words) and words.isin(TRUTH).all())


def form_of(cells: Series, task: Task | Literal["auto"], mark: Mark) -> Form:
    if task == "regression":
        if not holds_numbers(cells):
            words = sample(cells)
            rule = "but the target of a regression must be numbers: leave --task out, or choose another target"
            refuse(words, ~words.str.fullmatch(NUMBER.pattern), rule)
        return "quantity"
    if kind_of(cells) != "number" or _is_truth(cells):
        return "named classes"
    if task == "auto":
        return "quantity"
    whole = to_numbers(cells, mark, strict=False) % 1 == 0
    return "numbered classes" if (whole | is_missing(cells, "named classes")).all() else "named classes"


def form_like(y: Series) -> Form:
    if not has_classes(y):
        return "quantity"
    return "numbered classes" if y.cat.categories.dtype.kind in "if" else "named classes"


def has_classes(y: Series) -> bool:
    return isinstance(y.dtype, pd.CategoricalDtype)


def _spellings(cells: Series) -> Series:
    return each_value(cells, lambda text: text[~text.str.lower().isin(_NO_LABEL)])


def is_missing(cells: Series, form: Form) -> Series:
    return _spellings(cells).isna() if form == "named classes" else is_gap(cells)


def as_classes(numbers: Series) -> Series:
    whole = (numbers % 1 == 0).all() and numbers.abs().max() <= 2**53
    return (numbers.astype(np.int64) if whole else numbers).astype("category")


def _key_for(spellings: list[str]) -> Callable[[str], str]:
    """What the spellings of one class share. Two classes, like Y and y against N, never differ by case alone."""
    if max(map(len, spellings)) <= _SHORT and len(set(map(key, spellings))) != 2:
        return lambda label: label.removesuffix(".") or label
    return key


def _named(cells: Series, known: list[str]) -> tuple[Series, list[str]]:
    """Each class under its `known` spelling, or else its most common one; and notes."""
    text = _spellings(cells)
    spellings = list(text.value_counts().index)
    key_of, usual = _key_for(known or spellings), dict[str, str]()
    label_of = {spelt: usual.setdefault(key_of(spelt), spelt) for spelt in known + spellings}
    respelt = [spelt for spelt in spellings if label_of[spelt] != spelt]
    notes = [f"Took the labels {listing(respelt)} for {listing([label_of[spelt] for spelt in respelt])}."]
    if set(usual) <= set(TRUTH):
        return text.map(key).eq("true").astype("category"), []
    return text.map(label_of).astype("category"), notes if respelt else []


def read_target(cells: Series, form: Form, mark: Mark, like: Series | None = None) -> tuple[Series, list[str]]:
    """Floats, or a categorical of the labels; and notes. `like` is the target of the training table."""
    if form == "quantity":
        return to_numbers(cells, mark), []
    if form == "numbered classes":
        return as_classes(to_numbers(cells, mark)), []
    return _named(cells, [] if like is None else list(map(str, like.cat.categories)))
