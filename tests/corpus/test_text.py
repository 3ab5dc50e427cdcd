"""No file may shift a pair."""

import bz2
import gzip
import lzma
from unittest import mock

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from entaug.lib.corpus import blocks, chunks
from entaug.lib.corpus.blocks import Side, in_name_order, pair_sides
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common import lines
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.storage.location import Location
from entaug.udfs.reading import index_text

LINES = ['"quoted', "NA", "null", "", "a\u2028b\u0085c\x0b\x0c\x1c", "中文", " spaces ", "last"]
CLEAN = "".join(line + "\n" for line in LINES)


def side(folder, contents, encoding="utf-8"):
    files = {}
    for name, data in contents.items():
        file = Location.of(folder / name)
        file.write(data)
        plain = encoding == "utf-8" and not lines.is_compressed(file)
        starts = range(0, len(data), chunks.PIECE_BYTES) if plain else [None]
        pieces = [index_text(Location.of(folder / "cache"), (file, at, Encoding(encoding))) for at in starts]
        files[file] = [chunk for found, _ in pieces for chunk in found]
    return Side(files)


def pairs_of(corpus):
    return [pair[1:] for block in corpus.blocks for pair in block.pairs()]


@pytest.mark.parametrize(
    ("name", "data", "encoding"),
    [
        ("bom", CLEAN.encode("utf-8-sig"), "utf-8"),
        ("crlf", CLEAN.replace("\n", "\r\n").encode(), "utf-8"),
        ("unended", CLEAN.encode()[:-1], "utf-8"),
        ("x.gz", gzip.compress(CLEAN[:9].encode("utf-8-sig")) + gzip.compress(CLEAN[9:].encode()), "utf-8"),
        ("x.bz2", bz2.compress(CLEAN.replace("\n", "\r\n").encode()), "utf-8"),
        ("x.XZ", lzma.compress(CLEAN.encode()[:-1]), "utf-8"),
        ("x.zst", pa.compress(CLEAN.encode(), "zstd", asbytes=True), "utf-8"),
        ("gb", CLEAN.encode("gb18030"), "gb18030"),
        ("wide", CLEAN.replace("\n", "\r\n").encode("utf-16"), "utf-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_real_files_give_the_clean_files_pairs(tmp_path, name, data, encoding):
    corpus = pair_sides(side(tmp_path, {name: data}, encoding), side(tmp_path, {"clean": CLEAN.encode()}))
    assert pairs_of(corpus) == list(zip(LINES, LINES, strict=True))
    assert corpus.line_breaks == 0


@pytest.mark.parametrize("name", ["plain", "packed.gz"])
def test_a_lone_cr_becomes_a_space_and_is_counted(tmp_path, name):
    data = b"a\rb\r\nc\n"
    source = side(tmp_path, {name: gzip.compress(data) if "." in name else data})
    corpus = pair_sides(source, side(tmp_path, {"target": b"1\n2\n"}))
    assert (pairs_of(corpus), corpus.line_breaks) == ([("a b", "1"), ("c", "2")], 1)


@given(st.lists(st.text("a中 \u2028", max_size=12), min_size=1, max_size=30), st.data())
def test_any_cut_of_either_side_gives_the_same_pairs(tmp_path_factory, text, data):
    folder = tmp_path_factory.mktemp("cuts")
    target = [str(number) * (number % 5) for number in range(len(text))]

    def shards(prefix, own):
        cuts = [0, *sorted(data.draw(st.lists(st.integers(0, len(own)), max_size=3))), len(own)]
        parts = [own[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007
        return {
            f"{prefix}{at}": "".join(line + "\n" for line in part).encode() for at, part in enumerate(parts)
        }

    with (
        mock.patch.multiple(chunks, CHUNK_BYTES=8, PIECE_BYTES=24),
        mock.patch.object(blocks, "BLOCK_LINES", 4),
    ):
        corpus = pair_sides(side(folder, shards("s", text)), side(folder, shards("t", target)))
    assert pairs_of(corpus) == list(zip(text, target, strict=True))
    assert [block.target.take([block.size - 1])[0] for block in corpus.blocks] == [
        target[block.first + block.size - 1] for block in corpus.blocks
    ]


def test_unequal_sides_give_both_counts(tmp_path):
    with pytest.raises(EntaugError, match="source has 3 lines and the target has 2"):
        pair_sides(side(tmp_path, {"s": b"a\n\nc\n"}), side(tmp_path, {"t": b"a\nb"}))


def test_unpadded_numbers_are_refused_where_their_order_matters(tmp_path):
    source = side(tmp_path, {"s10": b"c\n", "s9": b"a\nb\n"})
    assert pairs_of(pair_sides(source, side(tmp_path, {"t10": b"3\n", "t9": b"1\n2\n"})))[0] == ("c", "3")
    with pytest.raises(EntaugError, match="Pad the numbers"):
        pair_sides(source, side(tmp_path, {"whole": b"1\n2\n3\n"}))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("x.gz", gzip.compress(b"a\nb\n\xff\n"), r"x\.gz, line 3: .*--encoding"),
        ("x.gz", gzip.compress(CLEAN.encode())[:-9], "damaged or cut short"),
        ("x.zst", pa.compress(CLEAN.encode(), "zstd", asbytes=True)[:-4], "damaged or cut short"),
        ("x.xz", b"plain text, and no xz", "damaged or cut short"),
        ("mac", b"a\rb\rc\r", "CR alone"),
    ],
    ids=["bytes", "gz", "zst", "xz", "mac"],
)
def test_bad_files_name_their_cause(tmp_path, name, data, message):
    with pytest.raises(EntaugError, match=message):
        side(tmp_path, {name: data})


@pytest.mark.parametrize("form", ["{}.{}", "{}.{}.txt", "{}.{}.gz", "{1}/{0}"])
def test_both_sides_sort_alike_whatever_their_language_codes(form):
    stems = ["news.v2", "news", "a", "news-2"]
    orders = []
    for lang in ("zh", "en"):
        files = [Location.of(form.format(stem, lang)) for stem in stems]
        orders.append([files.index(file) for file in in_name_order(files, ("zh", "en"))])
    assert orders[0] == orders[1]


def test_a_line_past_the_limit_is_refused(tmp_path):
    with pytest.raises(EntaugError, match="limit of 64 MB"):
        side(tmp_path, {"endless": b"a" * (67 << 20)})
    with pytest.raises(EntaugError, match="line 1: a line is longer"):
        list(read_lines(Location.of(tmp_path / "endless"), Encoding()))


def test_a_file_that_changes_during_a_run_is_noticed(tmp_path):
    corpus = pair_sides(side(tmp_path, {"s": b"a\n"}), side(tmp_path, {"t": b"b\n"}))
    (tmp_path / "s").write_bytes(b"c\n")
    with pytest.raises(EntaugError, match="changed during the run"):
        pairs_of(corpus)


def test_folders_and_globs_are_read_in_name_order(tmp_path):
    for name in ["b.zh", "_x.zh", "a.zh", "a.en", ".hidden.zh", "_SUCCESS", "sub/c.zh", "odd[1].txt"]:
        Location.of(tmp_path / name).write(b"x" * len(name))

    def names(pattern):
        return [file.name for file in Location.of(f"file://{tmp_path}/{pattern}").expand()]

    assert names("") == ["_x.zh", "a.en", "a.zh", "b.zh", "odd[1].txt", "c.zh"]
    assert names("*.zh") == ["_x.zh", "a.zh", "b.zh"]
    assert names("s*/?.zh") == ["c.zh"]
    assert names("odd[1].txt") == ["odd[1].txt"]
    with pytest.raises(EntaugError, match="No such file"):
        names("*.fr")


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_stream_that_is_wiped_out_is_no_padding(tmp_path, ending, module):
    stream, file = module.compress(b"a line\n" * 400_000), tmp_path / f"a.{ending}"
    file.write_bytes(stream * 3)
    assert sum(1 for _ in read_lines(Location.of(file), Encoding())) == 1_200_000
    for data in (stream + bytes(len(stream)) + stream, stream + bytes(len(stream)), bytes(len(stream))):
        file.write_bytes(data)
        with pytest.raises(EntaugError, match="damaged or cut short"):
            list(read_lines(Location.of(file), Encoding()))


@pytest.mark.parametrize("gone", [[], [0], [8], [1, 2, 3], [7, 0, 7], list(range(9))])
def test_lines_are_left_out_across_chunks(tmp_path, monkeypatch, gone):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 24)
    texts = [f"第{number}行" * (number % 3) for number in range(12)]
    some = side(tmp_path, {"text": "\r\n".join(texts).encode()}).lines(2, 9)
    assert len(some.chunks) > 2
    kept = [f"{text}\n" for at, text in enumerate(texts[2:11]) if at not in gone]
    assert b"".join(some.without(np.array(gone, np.int64))).decode() == "".join(kept)
