import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.outputs import sheet
from entaug.lib.formats.readers import read_glossary
from entaug.lib.storage.location import Location

ENTRIES = [("华盛顿", "Washington, D.C.", "LOC"), ("北美", "NA", "LOC"), ("阿司匹林", "aspirin", "Drug")]


def read(folder, content, encoding="utf-8"):
    (folder / "glossary").write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return read_glossary(
        [Location.of(folder / "glossary")], Encoding(encoding, "--dictionary-encoding"), "zh", "en"
    )


@pytest.mark.parametrize(
    "content",
    [
        "华盛顿\tWashington, D.C.\tLOC\n北美\tNA\tLOC\n阿司匹林\taspirin\tDrug",
        '\ufeffSource,TARGET,Tag\r\n华盛顿,"Washington, D.C.",loc\r\n,,\r\n北美,NA,Loc\r\n阿司匹林,aspirin,Drug\r\n',
        "My names;;\n\n tag ; en ; zh \nLOC; Washington,  D.C. ;华盛顿\u3000\nLOC;NA;北美\nDrug;aspirin;阿司匹林;\n",
        "华盛顿;Washington, D.C.;LOC\n北美;NA;LOC\n\n阿司匹林;aspirin;Drug\n",
        'sep=,\nChinese name,English name,Type\n华盛顿,"Washington, D.C.",LOC\n北美,NA,LOC\n阿司匹林,aspirin,Drug\n',
        'source\ttarget\tnote\ttag\n华盛顿\t"Washington, D.C."\tx\tLOC\n北美\tNA\t"\tLOC\n阿司匹林\taspirin\t\tDrug\n',
        "Names of 2026\n华盛顿\tWashington, D.C.\tLOC\n北美\tNA\tLOC\n北美\tNA\n阿司匹林\taspirin\tDrug\n",
    ],
)
def test_a_glossary_as_a_spreadsheet_saves_it(tmp_path, content):
    assert [entry[:3] for entry in read(tmp_path, content).entries] == ENTRIES


@pytest.mark.parametrize(
    "content", ["a,b\nc,d,Drug", "a, b\nc, d, Drug", "a,b,\nc,d, Drug", "a;b\nc;d; Drug", "a,b\nc,d, loc"]
)
def test_a_tag_on_some_rows_is_no_cut_name(tmp_path, content):
    assert read(tmp_path, content).entries[1].tag in ("Drug", "LOC")


def test_its_own_encoding(tmp_path):
    assert read(tmp_path, "北美\tNA\n", "utf-16").entries[0][:3] == ("北美", "NA", "")
    with pytest.raises(EntaugError, match=r"line 2: .*--dictionary-encoding"):
        read(tmp_path, "a\tb\n北美\tNA\n".encode("gb18030"))


def test_rows_that_are_left_out_are_counted(tmp_path):
    assert read(tmp_path, "a\tb\na\tb\nc\t\n").dropped == {"repeated_rows": 1, "rows_with_an_empty_side": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a\tb\n"first\nsecond"\tc\n', "line 2: a quote is not closed"),
        ("", "holds no entry"),
        ("Anna Keller\nNew York\n", "holds no entry"),
        ("a\tb\tLOC\na\tb\tORG\n", "line 2: a → b is both LOC and ORG"),
        ("source,target\n华盛顿,Washington, D.C.\n", "line 2: 3 columns, but the header has 2"),
        ("x\ty\tz\ta\nw\ta\tb\tc\n", "no header says which"),
        ("北美,NA\n华盛顿,Washington, D.C.\n", "line 2: a name seems to hold a comma, so that D.C. would"),
        ("Washington, D.C.,华盛顿\nNA,北美\n", "line 1: a name seems to hold a comma"),
        ("华盛顿,Washington, D.C.,LOC\n", "holds the separator in quotes"),
        ("a\t" + "b" * 501, "limit of 500 characters"),
    ],
)
def test_a_bad_glossary_names_its_cause(tmp_path, content, message):
    with pytest.raises(EntaugError, match=message):
        read(tmp_path, content)


@given(st.text("=+-@'\",;\\a北", min_size=1, max_size=6), st.text("='\"a", min_size=1, max_size=6))
def test_entities_tsv_holds_no_formula_and_reads_back(tmp_path_factory, source, target):
    row = dict.fromkeys(sheet.COLUMNS, 0) | {"source": source, "target": target, "tag": "=X", "forms": ""}
    data = b"".join(sheet.sheet_bytes(pa.Table.from_pylist([row])))
    assert not any(cell.startswith(tuple('=+-@"')) for cell in data.decode().splitlines()[1].split("\t"))
    assert read(tmp_path_factory.mktemp("sheet"), data).entries[0][:3] == (source, target, "=X")


def test_the_glossaries_of_wmt21(tmp_path):
    expected = [("传染", "contagious", "TERM"), ("传染", "infectious", "TERM"), ("传染", "catching", "TERM")]
    table = read(tmp_path, "\n1\tzh\ten\t 传染 \tcontagious : infectious|catching\r\n\n")
    assert [entry[:3] for entry in table.entries] == expected

    tagged = (
        '<seg id="1"> 会 <term id="1" src="传染" tgt="contagious|infectious|catching"> 传染 </term> </seg>'
    )
    (tmp_path / "test.sgm").write_text(tagged, encoding="utf-8")
    assert (
        read_glossary([Location.of(tmp_path / "test.sgm")], Encoding(), "zh", "en").entries == table.entries
    )

    with pytest.raises(EntaugError, match="line 2: WMT21's table has"):
        read(tmp_path, "1\tzh\ten\t传染\tcontagious\n发烧\tfever\n")


@pytest.mark.parametrize(
    "content",
    [
        "Name\tLocalized name\n北美\tNA",
        "Translated term,Product name\nNA,北美",
        "Term;English translation;Notes\n北美;NA;x",
    ],
)
def test_a_header_in_other_words_is_no_entry(tmp_path, content):
    assert [entry[:2] for entry in read(tmp_path, content).entries] == [("北美", "NA")]


@pytest.mark.parametrize("content", ["target,tag\nLondres,LOC", "Londres,LOC\nGand,LOC"])
def test_tags_are_no_translations(tmp_path, content):
    with pytest.raises(EntaugError, match="has tags in its second column"):
        read(tmp_path, content)
