import csv

import openpyxl
import pytest


@pytest.fixture
def export(write, tmp_path):
    files = {name: write(name, *(f"{text} {n}" for n in range(300))) for name, text in TEXTS.items()}
    systems = ["--hypothesis", files["old"], files["new"], "--source", files["source"]]
    return lambda name, *more: ["judge", "export", *systems, "--output", tmp_path / name, *more]


TEXTS = {"source": '=1+1; "源", é', "old": "worse", "new": "finer"}


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def filled(rows, answer):
    return [rows[0], *([*row[:-1], answer(at, row)] for at, row in enumerate(rows[1:]))]


def save(file, rows, separator=",", encoding="utf-8"):
    with file.open("w", encoding=encoding, errors="replace", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(rows)
    return file


def prefers_new(_, row):
    return "A" if row[2].startswith("finer") else "b "


def test_the_sheet_is_blind_balanced_and_shuffled(entaug, export, tmp_path):
    entaug(*export("s.csv"))
    header, *rows = rows_of(tmp_path / "s.csv")
    assert header == ["id", "source", "A", "B", "better (A, B or same)"]
    numbers = [int(row[1].split()[-1]) for row in rows]
    assert len(set(numbers)) == 200
    assert numbers != sorted(numbers)
    assert all({row[2], row[3]} == {f"worse {n}", f"finer {n}"} for n, row in zip(numbers, rows, strict=True))
    assert sum(row[2].startswith("finer") for row in rows) == 100
    assert all(row[1].startswith("'=") for row in rows)
    entaug(*export("again.csv"))
    assert rows_of(tmp_path / "again.csv") == [header, *rows]


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "gb18030")])
def test_filled_sheets_give_table_5(entaug, export, tmp_path, separator, encoding):
    entaug(*export("s.csv"))
    rows = rows_of(tmp_path / "s.csv")
    one = save(
        tmp_path / "one.csv", filled(rows, lambda at, row: "same" if at < 50 else prefers_new(at, row))
    )
    header, *others = filled(rows, lambda at, row: "Same" if at < 100 else prefers_new(at, row))
    two = save(
        tmp_path / "two.csv", [["Judge 2"], [], header, *sorted(others), [""] * 5], separator, encoding
    )
    arguments = ["judge", "count", "--key", tmp_path / "s.key.json", "--sheet", one, two]
    result = entaug(*arguments, "--json")
    assert result["systems"] == {"first": "old", "second": "new"}
    assert result["total"] == {"first": 0, "second": 250, "comparable": 150, "unanswered": 0}
    chance = 0.625**2 + 0.375**2
    assert result["scotts_pi"] == pytest.approx(100 * (0.75 - chance) / (1 - chance))
    assert "Scott's pi: 46.67%, on 200" in entaug(*arguments)


def test_a_workbook_holds_text_and_reads_back(entaug, export, tmp_path):
    entaug(*export("s.xlsx", "--sentences", 10))
    book = openpyxl.load_workbook(tmp_path / "s.xlsx")
    for row in list(book.active.rows)[1:8]:
        assert (row[1].data_type, row[1].value[:4]) == ("s", "=1+1")
        row[-1].value = prefers_new(0, [cell.value for cell in row])
    book.save(tmp_path / "s.xlsx")
    result = entaug(
        "judge", "count", "--key", tmp_path / "s.key.json", "--sheet", tmp_path / "s.xlsx", "--json"
    )
    assert result["total"] == {"first": 0, "second": 7, "comparable": 0, "unanswered": 3}
    assert result["scotts_pi"] is None


def test_mistakes_are_named(entaug, refusal, export, tmp_path):
    entaug(*export("s.csv"))
    entaug(*export("other.csv", "--seed", 2))
    assert "may hold answers" in refusal(*export("s.csv"))
    assert "the key of another sheet" in refusal(*export("s.xlsx", "--seed", 3))
    rows, count = rows_of(tmp_path / "s.csv"), ["judge", "count", "--key", tmp_path / "s.key.json", "--sheet"]
    for content, message in [
        (rows, "has no answer"),
        (rows[1:], "no columns `id` and `better`"),
        (filled(rows, lambda at, _: "maybe" if at == 3 else "A"), "row 5: the answer is 'maybe'"),
        (filled(rows_of(tmp_path / "other.csv"), prefers_new), "row 2: the key has no id"),
        (filled([*rows[:2], rows[1]], lambda at, _: "AB"[at]), "another answer"),
    ]:
        assert message in refusal(*count, save(tmp_path / "filled.csv", content))
    assert "UTF-16" in refusal(*count, save(tmp_path / "filled.csv", rows, encoding="utf-16"))
