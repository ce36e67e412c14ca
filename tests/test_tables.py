"""Files as people save them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rffcast.tables import Encoder, read_table

NUMBERS = np.round(np.random.default_rng(0).normal(5, 2, (30, 3)), 2)
COLOURS = ["red", "green", "None"] * 10
HEADER = "size,colour,mass,Price"
ROWS = [f"{a},{colour},{b},{c}" for (a, b, c), colour in zip(NUMBERS, COLOURS, strict=True)]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, target="price", **options):
        (tmp_path / "data.csv").write_bytes(text.encode())
        return read_table(tmp_path / "data.csv", target, **options)

    return read


def assert_clean(table):
    assert_array_equal(np.c_[table.X[table.numeric], table.y], NUMBERS)
    assert list(table.X[table.text[0]]) == COLOURS


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned by spaces": "  " + CLEAN.replace(",", "   ").replace("\n", "\n "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows only": HEADER + "\n" + ",\n".join(ROWS) + ",\n",
    "title": "Prices, as of 2020\n\n" + CLEAN,
    "padded title": "Prices,,,\n,,,\n" + CLEAN,
    "title as wide as the table": "a,b,c,d\n" + CLEAN,
    "quotes": "\n".join(",".join(f'"{cell}"' for cell in row.split(",")) for row in [HEADER, *ROWS]),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "row numbers": "\n".join([f",{HEADER}", *(f"{i},{row}" for i, row in enumerate(ROWS))]),
    "row labels as R writes them": "\n".join([HEADER, *(f'"r{i}",{row}' for i, row in enumerate(ROWS))]),
    "a row of totals": CLEAN + "{:.2f},Total,{:.2f},{:.2f}\n".format(*NUMBERS.sum(axis=0)),
    "incomplete rows": CLEAN + "1,red,NA,2\n1,,2,3\n?,red,1,2\n4,red\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_table_however_it_was_saved(read, form):
    assert_clean(read(SAVED[form]))


@pytest.mark.parametrize("target", [3, -1])
def test_no_header(read, target):
    table = read("\n".join(ROWS), target)
    assert_clean(table)
    assert "target is column '3'" in table.notes[0]


def test_parquet_and_numpy(tmp_path, read):
    clean = read(CLEAN)
    clean.X.assign(Price=clean.y).to_parquet(tmp_path / "t.parquet")
    assert_clean(read_table(tmp_path / "t.parquet", "price"))
    np.save(tmp_path / "t.npy", NUMBERS)
    np.savez(tmp_path / "t.npz", X=NUMBERS[:, :2], y=NUMBERS[:, 2])
    for table in (read_table(tmp_path / "t.npy", -1), read_table(tmp_path / "t.npz", "y")):
        assert_array_equal(np.c_[table.X, table.y], NUMBERS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "1,red,heavy,2\n", "column 'mass', line 32 has 'heavy'"),
        (CLEAN + "1,red,inf,2\n", "column 'mass', line 32 has 'inf'"),
        (CLEAN + '1,red,"2,5",2\n', "column 'mass', line 32 has '2,5'"),
        (CLEAN + "1,red,2,5,2\n", "line 32 has more than the 4 fields"),
        (CLEAN.replace(HEADER, f"Title\n{HEADER}\ncm,,kg,EUR"), "column 'size', line 3 has 'cm'"),
        ("a,Price\n" + "".join(f"{i}.5 kg,{i}\n" for i in range(9)), "column 'a', line 2 has '0.5 kg'"),
        ("a;Price\n1,234;1\n2,500;2\n", "column 'a', line 2 has '1,234', which can be read two ways"),
        (CLEAN.replace("mass", "size"), "'size' more than once"),
        (CLEAN.replace("mass", "PRICE"), "could be 'PRICE', 'Price'"),
        (CLEAN.replace("Price", "cost"), "target is 'price', but must be one of 'size'"),
        (CLEAN.replace("colour,mass,Price", "Price,mass,cost"), "line 2 has 'red', but the target must be numbers"),
        (HEADER, "no rows"),
        ("", "no rows"),
        ("a,b,Price\n1,,2\n,1,2\n", "no complete rows"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_thousands(read):
    text = "a;Price\n1,234;1\n2,500;2\n"
    assert list(read(text, decimal=".").X.a) == [1234, 2500]
    assert list(read(text, decimal=",").X.a) == [1.234, 2.5]
    assert list(read("a;Price\n1.234;1,5\n2.500;2\n").X.a) == [1234, 2500]


def test_each_thing_left_out_has_a_note(read):
    table = read("\n".join([f"{HEADER},name", *(f"{row},item-{i}" for i, row in enumerate(ROWS)), "1,red,,2,x"]))
    assert_clean(table)
    assert table.notes == (
        "Left out column 'name': it is text with 31 different values, like an identifier.",
        "Left out 1 incomplete rows of 31, with gaps in 'mass'.",
    )


def test_a_test_file_is_matched_by_name_and_encoded_like_the_training_file(read):
    train = read(CLEAN)
    encode = Encoder(train)
    test = read("PRICE,Mass,colour,size\n1,2,blue,3\n1,2,red,3\n", like=train)
    scaled = ([3, 2] - NUMBERS[:, :2].mean(axis=0)) / NUMBERS[:, :2].std(axis=0)
    assert_allclose(encode(test), [[*scaled, 0, 0, 0], [*scaled, 0, 0, 1]])
    assert isinstance(test.X, pd.DataFrame)
    with pytest.raises(ValueError, match="no column 'colour'"):
        read("Price,mass,size\n1,2,3\n", like=train)
