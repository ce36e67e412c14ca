"""Files as people save them."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rffcast.tables import read_table

NUMBERS = np.round(np.random.default_rng(0).normal(5, 2, (30, 3)), 2)
COLOURS = ["red", "green", "None"] * 10
HEADER = "size,colour,mass,Price"
ROWS = [f"{a},{colour},{b},{c}" for (a, b, c), colour in zip(NUMBERS, COLOURS, strict=True)]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
TOTAL = "{:.2f},Total,{:.2f},{:.2f}\n".format(*NUMBERS.sum(axis=0))
AVERAGE = "{:.2f},Average,{:.2f},{:.2f}\n".format(*NUMBERS.mean(axis=0))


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
    "a row of totals": CLEAN + TOTAL,
    "totals and a mean": CLEAN + "{:.2f},Total,5.1,{:.2f}\n".format(*NUMBERS.sum(axis=0)[::2]),
    "totals labelled among numbers": CLEAN + "TOTAL,,{:.2f},{:.2f}\n".format(*NUMBERS.sum(axis=0)[1:]),
    "totals with no label": CLEAN + "{:.2f},,{:.2f},{:.2f}\n".format(*NUMBERS.sum(axis=0)),
    "a total and then an average": CLEAN + TOTAL + AVERAGE,
    "an average and then a total": CLEAN + AVERAGE + TOTAL,
    "a total at the top": CLEAN.replace("\n", "\n" + TOTAL, 1),
    "a footnote": CLEAN + "\nSource: the annual report\n",
    "a hash before the header": "# " + CLEAN,
    "a name with a line break": CLEAN.replace("mass", '"mass\n(kg)"'),
    "a very long line": CLEAN.replace("mass", "m" * 140_000),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_table_however_it_was_saved(read, form):
    assert_clean(read(SAVED[form]))


@pytest.mark.parametrize("target", [3, -1])
def test_no_header(read, target):
    table = read("\n".join(ROWS), target)
    assert_clean(table)
    assert "target is column '3'" in table.notes[0]


def test_numpy(tmp_path):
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
        (HEADER, "no rows"),
        ("", "no rows"),
        ("a,Price\n1,\n2,NA\n", "no rows with a value of the target"),
        ("a,Price\nx,1\ny,2\nz,3\n", "no usable column"),
        (CLEAN + CLEAN, "line 32 has 'size'"),
        (CLEAN.replace("green", '"'), "line 3 has a quote"),
        (CLEAN.replace("green", '"green', 2), "line 3 has a quote"),
        (CLEAN + '1,"red,2,3\n4,red,5,6\n', "line 32 has a quote"),
        ("a,Price\n2020-01-01,1\n2020-01-02,2\n2020-02-30,3\n", "line 4 has '2020-02-30', but must hold dates"),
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
    rows = (f"{row},item-{i},{500 + i},,7" for i, row in enumerate(ROWS))
    table = read("\n".join([f"{HEADER},name,ticket,remark,version", *rows, "1,red,2,,x,530,,7"]))
    assert_clean(table)
    assert table.notes == (
        "Left out column 'name': it is text with 30 different values, like an identifier.",
        "Left out column 'ticket': it numbers the rows.",
        "Left out column 'remark': it is empty.",
        "Left out column 'version': it is constant.",
        "Left out 1 of 31 rows: the target 'Price' is missing.",
    )


def test_only_a_missing_target_drops_a_row(read):
    table = read(CLEAN + "1,NA,NA,2\n1,,#DIV/0!,3\n?,red,1,4\n4,red\n")
    assert list(table.y[30:]) == [2, 3, 4]
    assert_array_equal(table.X[table.numeric][30:], [[1, np.nan], [1, np.nan], [np.nan, 1]])
    assert list(table.X.colour[30:].fillna("gap")) == ["NA", "gap", "red"]


@pytest.mark.parametrize(
    ("values", "is_counter"),
    [
        (np.arange(30), True),
        (np.random.default_rng(0).permutation(40)[:30] + 7000, True),
        (np.arange(1990, 2020), False),
        (np.arange(30) ** 2, False),
        (np.arange(30) // 2, False),
    ],
)
def test_a_counter_is_told_by_its_values(read, values, is_counter):
    text = "\n".join([f"Nr,{HEADER}", *(f"{value},{row}" for value, row in zip(values, ROWS, strict=True))])
    assert ("Nr" not in read(text).X) == is_counter
    assert list(read(text, keep="nr").X.Nr) == list(values)


def test_columns_are_dropped_grouped_and_taken_for_categories_as_asked(read):
    rows = (f"{row},0{i % 3}100,{'aAb '[i % 4]},{i} kg" for i, row in enumerate(ROWS))
    table = read("\n".join([f"{HEADER},zip,site,note", *rows]), drop=["size,NOTE"], categorical=[4], groups="site")
    assert (table.numeric, table.text) == (["mass"], ["colour", "zip"])
    assert list(table.X.zip[:2]) == ["00100", "01100"]
    assert table.groups[0] == table.groups[1] != table.groups[2] == table.groups[6]
    assert len(set(table.groups)) == 2 + 7  # each gap is alone
    with pytest.raises(ValueError, match="drop is 'sise', but must be one of 'size'"):
        read(CLEAN, drop="sise")
    with pytest.raises(ValueError, match="'Price' is the target"):
        read(CLEAN, drop="price")


@pytest.mark.parametrize(
    ("cell", "value"),
    [("$1,234.50", 1234.5), ("-$3", -3), ("12.5 €", 12.5), ("45%", 45), ("(2.5)", -2.5), ("−7", -7), ("1 000", 1000)],
)
def test_signs_around_numbers(read, cell, value):
    assert read(f'a,Price\n"{cell}",1\n0.5,2\n').X.a.iloc[0] == value


def test_indian_groups_of_digits(read):
    assert list(read('a,Price\n"₹12,34,567",1\n"1,00,000.5",2\n"2,500",3\n').X.a) == [1234567, 100000.5, 2500]


STAMPS = pd.date_range("2019-12-20 08:30", periods=30, freq="53h")


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M",
        "%d.%m.%y %H:%M",
        "%d/%m/%Y %H:%M",
        "%-m/%-d/%y %-H:%M",
        "%m/%d/%Y %I:%M %p",
        "%d-%b-%Y %H:%M",
        "%A, %B %d, %Y %H:%M",
        "%a, %d %b %Y %H:%M:%S GMT",
    ],
)
def test_dates(read, form):
    table = read("when,Price\n" + "".join(f'"{stamp:{form}}",1.5\n' for stamp in STAMPS) + ",2\nNA,3\n")
    assert list(table.X.when) == [*STAMPS, pd.NaT, pd.NaT]


def test_time_zones_become_utc(read):
    table = read("when,Price\n2020-03-01T01:00+01:00,1\n2020-06-01T02:00+02:00,2\n")
    assert list(table.X.when) == [pd.Timestamp("2020-03-01"), pd.Timestamp("2020-06-01")]


def test_day_and_month_are_never_guessed_in_silence(read):
    text = "when,Price\n01/02/2024,1\n03/04/2024,2\n"
    with pytest.raises(ValueError, match="line 2 has '01/02/2024', whose day and month cannot be told apart"):
        read(text)
    assert list(read(text, dates="month-first").X.when.dt.month) == [1, 3]
    assert list(read(text, like=read(text + "25/12/2024,3\n")).X.when.dt.month) == [2, 4]
    dotted = read(text.replace("/", "."))
    assert list(dotted.X.when.dt.month) == [2, 4]
    assert "day and month" in dotted.notes[0]
    with pytest.raises(ValueError, match="line 5 has '12/25/2024', but the dates are day-first"):
        read(text + "25/12/2024,3\n12/25/2024,3\n")


@pytest.mark.parametrize("target", ["2021", -1])
def test_a_header_of_years(read, target):
    table = read(CLEAN.replace(HEADER, "2019,colour,2020,2021"), target)
    assert_clean(table)
    assert table.numeric == ["2019", "2020"]


@pytest.mark.parametrize("separator", [" ", ","])
@pytest.mark.parametrize("target", ["y", 0])
def test_what_savetxt_writes(tmp_path, separator, target):
    np.savetxt(tmp_path / "t.txt", NUMBERS, delimiter=separator, header="my new data\n" + separator.join("yab"))
    table = read_table(tmp_path / "t.txt", target)
    assert [table.y.name, *table.X] == ["y", "a", "b"]
    assert_allclose(np.c_[table.y, table.X], NUMBERS, rtol=1e-15)


@pytest.mark.parametrize("row", [",red,,1", "#N/A,red,2,1"])
def test_a_first_row_with_gaps_is_no_header(read, row):
    assert list(read("\n".join([row, *ROWS]), -1).y) == [1, *NUMBERS[:, 2]]


def test_telephone_numbers_and_ticket_codes_are_identifiers(read):
    rows = (f"{row},+00 55 5555 {1000 + i},{'' if i % 4 else 'PC/'}{i * 977}" for i, row in enumerate(ROWS))
    assert list(read("\n".join([f"{HEADER},call,ticket", *rows])).X) == ["size", "colour", "mass"]


@pytest.mark.parametrize("labels", [["1", "2", "3+"], ["1.2.3", "1.2.10", "2.0.1"], ["6 months", "9 months", "NA"]])
def test_a_few_labels_that_resemble_numbers_are_categories(read, labels):
    text = "a,Price\n" + "".join(f"{label},1.5\n" for label in labels * 10)
    assert list(read(text).X.a) == labels * 10


def test_a_file_of_many_blocks_keeps_its_rows_and_their_lines(read, monkeypatch):
    monkeypatch.setattr("rffcast.tables._delimited._BLOCK", 100)
    text = HEADER + "\n" + '1,"dark\nred",2,3\n\n4,blue,5,6\n' * 200
    table = read(text)
    assert list(table.X.colour) == ["dark\nred", "blue"] * 200
    assert list(table.X.index[-2:]) == [798, 801]
    with pytest.raises(ValueError, match="line 802 has more than the 4 fields"):
        read(text + "1,red,2,3,4,5,6,7\n")


def test_a_late_decimal_comma_settles_the_whole_file(read):
    assert set(read("a;b;Price\n" + "1.234;1;1\n2.500;2;2\n" * 200 + "1.234;1,5;1\n").X.a) == {1234, 2500}


@pytest.mark.parametrize("name", ["t.csv.gz", "t.csv.bz2", "t.csv.xz", "t.xlsx", "t.parquet", "t.npz"])
def test_archives_are_read_whole_or_refused(tmp_path, name):
    frame, path = pd.read_csv(io.StringIO(CLEAN), keep_default_na=False), tmp_path / name
    match path.suffix:
        case ".xlsx":
            frame.to_excel(path, startrow=2)
        case ".parquet":
            frame.to_parquet(path)
        case ".npz":
            np.savez(path, **{name: np.array(list(column)) for name, column in frame.items()})
        case _:
            frame.to_csv(path)
    assert_clean(read_table(path, "price"))
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ValueError, match=f"{name}: .*(truncated or damaged|corrupted)"):
        read_table(path, "price")


@pytest.mark.parametrize("index", [pd.RangeIndex(1990, 2020), pd.Index(NUMBERS[:, 1])])
def test_a_named_index_in_parquet_is_a_column(tmp_path, index):
    frame = pd.DataFrame({"a": NUMBERS[:, 0], "y": NUMBERS[:, 2]}, index)
    frame.rename_axis("year").to_parquet(tmp_path / "named.parquet")
    frame.to_parquet(tmp_path / "unnamed.parquet")
    assert list(read_table(tmp_path / "named.parquet", "y").X.year) == list(index)
    assert list(read_table(tmp_path / "unnamed.parquet", "y").X) == ["a"]


def test_an_encoding_is_given_and_never_guessed(tmp_path):
    (path := tmp_path / "t.csv").write_text(CLEAN.replace("size", "Größe"), encoding="cp1252")
    assert read_table(path, "price", encoding="cp1252").numeric == ["Größe", "mass"]
    with pytest.raises(ValueError, match="not UTF-8 text: give its encoding"):
        read_table(path, "price")
    with pytest.raises(ValueError, match="encoding is 'ansii'"):
        read_table(path, "price", encoding="ansii")


def test_a_test_file_is_read_as_the_training_file_was(read):
    train = read("km;code;Price\n" + "8.654;7;1,5\n6.732;x;2\n5.599;y;3\n" * 3)
    test = read("PRICE;extra;Code;km\n1;a;7;4.607\n2;b;7;\n", like=train)
    assert_array_equal(test.X.km, [4607, np.nan])
    assert list(test.X.code) == ["7", "7"]
    with pytest.raises(ValueError, match="no column 'code'"):
        read("Price;km\n1;2\n", like=train)
    with pytest.raises(ValueError, match=r"line 2 has '2\.5', but must hold numbers with the decimal mark ','"):
        read("Price;km;code\n1;2.5;x\n", like=train)


def test_a_test_file_without_a_header_keeps_its_first_row_and_its_width(read):
    train = read("\n".join(ROWS), -1)
    assert list(read("\n".join(["0,red,1,2", *ROWS]), -1, like=train).y) == [2, *NUMBERS[:, 2]]
    with pytest.raises(ValueError, match="5 columns, but the width must be 4"):
        read("\n".join(f"0.5,{row}" for row in ROWS), -1, like=train)


def test_a_column_does_not_stand_in_for_one_that_differs_in_case(read):
    train = read("T,t,Price\n1.5,7.5,1\n2.5,3.5,2\n")
    with pytest.raises(ValueError, match="no column 'T'"):
        read("t,Price\n1,2\n", like=train)


@pytest.mark.parametrize("label", ["total", "average"])
def test_a_category_that_sounds_like_a_summary_keeps_its_rows(read, label):
    rows = [f"{[label, 'partial'][i % 2]},2020,{i}.5,{i % 4}" for i in range(9)]
    assert len(read("\n".join(["loss,year,a,Price", *rows])).y) == 9


@pytest.mark.parametrize("form", ["%b %Y", "%B %Y", "%b-%Y", "%m/%Y", "%Y-%m"])
def test_months_are_dates(read, form):
    months = pd.date_range("2019-11", periods=5, freq="MS")
    assert list(read("when,Price\n" + "".join(f"{month:{form}},1.5\n" for month in months)).X.when) == list(months)


def test_a_percentage_is_the_same_in_a_spreadsheet_and_in_its_export(tmp_path, read):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["share", "Price"], [0.12, 1], [0.5, 2]):
        sheet.append(row)
    sheet["A2"].number_format = sheet["A3"].number_format = "0%"
    book.save(tmp_path / "t.xlsx")
    assert list(read_table(tmp_path / "t.xlsx", "price").X.share) == list(read("share,Price\n12%,1\n50%,2\n").X.share)


@pytest.mark.parametrize(("name", "advice"), [("t.zip", "unpack it"), ("t.XLS", "as .xlsx"), ("t.json", "as CSV")])
def test_a_kind_of_file_that_is_not_read_is_named(tmp_path, name, advice):
    (tmp_path / name).write_bytes(b"\xd0\xcf")
    with pytest.raises(ValueError, match=f"files are not read: .*{advice}"):
        read_table(tmp_path / name, "price")


@pytest.mark.parametrize("shift", ["", "x"])
@pytest.mark.parametrize("row", [' "a,b",1.5,2', 'a,1.5, "2"'])
def test_one_space_before_a_quote_is_found_anywhere(read, shift, row):
    assert list(read(f"c,a,Price\nu{shift},0.5,1\n{row}\n").y) == [1, 2]


def test_threads_change_neither_the_table_nor_the_first_error(read, monkeypatch):
    text = "\n".join([f"when,{HEADER}", *(f"{stamp},{row}" for stamp, row in zip(STAMPS, ROWS, strict=True))])
    alone = read(text)
    for name, value in {"_threads._FEWEST_ROWS": 1, "_dates._BATCH": 7, "_dates._TRIAL": 2}.items():
        monkeypatch.setattr(f"rffcast.tables.{name}", value)
    pd.testing.assert_frame_equal(read(text).X, alone.X)
    assert list(read(text + "\n25.12.2020,1,red,2,3").X.when) == [*STAMPS, pd.Timestamp("2020-12-25")]
    with pytest.raises(ValueError, match="column 'size', line 32"):
        read(text + "\n,big,red,heavy,3")


@pytest.mark.parametrize("name", ["t.csv.gz", "t.csv.bz2", "t.csv.xz"])
def test_a_damaged_archive_is_told_from_a_missing_one(tmp_path, name):
    with pytest.raises(FileNotFoundError):
        read_table(tmp_path / name, "price")
    (tmp_path / name).write_text(CLEAN)
    with pytest.raises(ValueError, match=f"{name}: it is truncated or damaged"):
        read_table(tmp_path / name, "price")


def test_a_short_row_does_not_hide_a_long_one(read):
    with pytest.raises(ValueError, match="line 333 has more than the 4 fields"):
        read(CLEAN + "1,red,2,3\n" * 300 + "1,red,2\n1,red,2,5,3\n")
