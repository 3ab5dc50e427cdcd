import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from entaug.lib.corpus import spool
from entaug.lib.corpus.exclusions import read_exclusions
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.readers import read_table
from entaug.lib.storage.location import Location
from entaug.udfs.reading import spool_table

COLUMNS = Columns.usual("zh", "en")
PAIRS = [('"甲', "NA"), ("", ""), ("乙，丙", 'a, "b"; c'), ("丁\u2028", "null")]
TSV = "".join(f"{zh}\t{en}\n" for zh, en in PAIRS)
CSV = '"""甲",NA\n\n乙，丙,"a, ""b""; c"\n丁\u2028,null\n'


def read(folder, **files):
    copies = []
    for name, content in files.items():
        file = folder / name.replace("_", ".")
        if isinstance(content, pa.Table):
            pq.write_table(content, file)
        else:
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        copies += spool_table(Location.of(folder / "cache"), Encoding(), COLUMNS, Location.of(file))[1][:-1]
    corpus = spool.corpus_of(copies, {}, Location.of(folder / "cache" / "spool"))
    return [pair[1:] for block in corpus.blocks for pair in block.pairs()], corpus


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a_tsv", TSV),
        ("a_txt", "\ufeff" + TSV.replace("\n", "\r\n").replace("\n\t", "\n")[:-2]),
        ("a_tsv_gz", gzip.compress(TSV.encode())),
        ("header_tsv", "Source\tTarget\n" + TSV),
        ("a_csv", CSV),
        ("ids_tsv", "id\tEnglish\tChinese text\n" + "".join(f"1\t{en}\t{zh}\n" for zh, en in PAIRS)),
        (
            "origin_jsonl",
            "\n".join(
                json.dumps({"source": "web", "target": "x", "translation": {"zh": zh, "en": en}})
                for zh, en in PAIRS
            ),
        ),
        (
            "origin_parquet",
            pa.table(
                {
                    "source": ["web"] * 4,
                    "target": ["x"] * 4,
                    "translation": [{"zh": zh, "en": en} for zh, en in PAIRS],
                }
            ),
        ),
        ("header_csv", "My corpus,\nZH,EN\n" + CSV),
        ("semicolons_csv", "target;source\n" + 'NA;"""甲"\n;\n"a, ""b""; c";乙，丙\nnull;丁\u2028\n'),
        (
            "a_jsonl",
            "\n\n".join(
                json.dumps({"source": zh, "target": en or None}, ensure_ascii=False) for zh, en in PAIRS
            ),
        ),
        ("hub_jsonl", "\n".join(json.dumps({"translation": {"en": en, "zh": zh}}) for zh, en in PAIRS)),
        ("a_parquet", pa.table({"en": [en or None for _, en in PAIRS], "zh": [zh for zh, _ in PAIRS]})),
        ("hub_parquet", pa.table({"translation": [{"zh": zh, "en": en} for zh, en in PAIRS]})),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_every_format_gives_the_same_pairs(tmp_path, name, content):
    assert read(tmp_path, **{name: content})[0] == PAIRS


def test_a_mistyped_column_is_never_ignored(tmp_path):
    (tmp_path / "a.tsv").write_text("left\tright\na\tb\n")
    with pytest.raises(EntaugError, match="no columns lft and right, but left, right"):
        list(
            read_table(Location.of(tmp_path / "a.tsv"), Encoding(), Columns(("lft",), ("right",), named=True))
        )


def test_line_breaks_in_cells_never_shift_a_pair(tmp_path):
    pairs, corpus = read(tmp_path, a_csv='source,target\n"a\nb",c\rd\ne,f\n')
    assert (pairs, corpus.line_breaks) == ([("a b", "c d"), ("e", "f")], 2)


def test_extra_columns_of_different_files_are_combined(tmp_path):
    _, corpus = read(
        tmp_path,
        a_parquet=pa.table(
            {"source": ["a"], "target": ["b"], "score": pa.array([1], pa.uint8()), "line": [7]}
        ),
        b_jsonl='{"source": "c", "target": "d", "score": 0.5, "meta": {"url": "x"}, "empty": null}',
    )
    rows = [
        spool.conform(block.extras.read_table(), corpus.extras, 1).to_pylist()[0] for block in corpus.blocks
    ]
    assert rows == [
        {"score": 1.0, "input_line": 7, "meta": None, "empty": None},
        {"score": 0.5, "input_line": None, "meta": '{"url": "x"}', "empty": None},
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a_tsv", "a\tb\nc\td\te\n", "line 2: 3 column"),
        ("a_tsv", "a\tb\nc\n", "line 2: 1 column"),
        ("a_csv", 'source,target\na,"b\nc,d\n', "line 2: bad quoting"),
        ("a_csv", "id,left,right\n1,a,b\n", "--source-column"),
        ("a_jsonl", '{"source": "a", "target": "b"}\n[1]\n', "line 2: not a JSON object"),
        ("a_jsonl", '{"de": "a", "fr": "b"}\n', "no columns source and target, but de, fr"),
        ("a_tsv", "id\tleft\tright\n1\ta\tb\n", "--source-column"),
        ("a_csv", "a,b\nzh,en\nc,d\n", "line 2: this looks like a header"),
        ("a_parquet", "text", "not a whole Parquet file"),
    ],
)
def test_a_bad_table_names_its_cause(tmp_path, name, content, message):
    with pytest.raises(EntaugError, match=message):
        read(tmp_path, **{name: content})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("test.en", "\ufeffHello , WORLD & all !\r\n\r\n"),
        ("test.tsv", "你好\tHello, world & all!\n"),
        ("test.sgm", '<doc>\n<seg id="1">Hello, world &amp; all!</seg>\n</doc>\n'),
        ("test.jsonl", '{"zh": "你好", "en": "Hello, world & all!"}\n'),
    ],
)
def test_an_excluded_sentence_matches_in_any_case_and_tokenization(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    exclusions = read_exclusions([Location.of(tmp_path / name)], Encoding(), COLUMNS)
    assert exclusions.match("别的", "Hello, world & all!")
    assert not exclusions.match("", "Hello, world!")


def test_a_tsv_that_quotes_every_text_is_unquoted(tmp_path):
    quoted = '"id"\t"zh"\t"en"\n1\t"甲"\t"a ""b"""\n2\t"乙"\t"c\nd"\n'
    assert read(tmp_path, a_tsv=quoted)[0] == [("甲", 'a "b"'), ("乙", "c d")]
    assert read(tmp_path, b_tsv='"甲"\t"a"\n乙\tb\n')[0] == [('"甲"', '"a"'), ("乙", "b")]


@pytest.mark.parametrize(
    "content",
    [
        'zh\ten\twhen\n"甲"\t"a \\"b\\""\t2020-01-01T10:00Z\n"乙"\t"c \\"d\\""\t2020-01-02T10:00Z\n',
        'zh\ten\n甲\t"a ""b"""\n乙\t"c ""d"""\n',
    ],
)
def test_sparks_and_pandas_quoting(tmp_path, content):
    assert read(tmp_path, a_tsv=content)[0] == [("甲", 'a "b"'), ("乙", 'c "d"')]
