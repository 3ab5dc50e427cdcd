import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entaug.lib.experiments.methods import METHODS, Constraint, distinct
from entaug.lib.experiments.subwords import Subwords, learn_subwords
from entaug.lib.storage.location import Location

BUSH = [Constraint(0, 2, "Bush", "PER", 0), Constraint(4, 7, "Mexico", "LOC", 12)]
PAIR = "布什访问墨西哥", "Bush visits Mexico"


@pytest.fixture(scope="module")
def subwords(tmp_path_factory):
    file = Location.of(tmp_path_factory.mktemp("subwords") / "spm.model")
    file.write(
        learn_subwords(["布什", "墨西哥", "布什访问", "访问", "Bush visits Mexico[1] [C0] [SEP]"] * 9, 600)
    )
    return Subwords(file)


def shown(tokens):
    """Markers apart, subwords joined."""
    marked = (f" {token} " if re.fullmatch(r"\[.+\]", token) else token for token in tokens)
    return " ".join("".join(marked).replace("▁", " ").split())


@pytest.mark.parametrize(
    ("method", "source", "target"),
    [
        ("plain", *PAIR),
        ("placeholder", "[PER0] 访问 [LOC0]", "[PER0] visits [LOC0]"),
        ("termmind", "[TERM] 布什 [SEP] Bush [/TERM] 访问 [TERM] 墨西哥 [SEP] Mexico [/TERM]", PAIR[1]),
        (
            "template",
            "[C0] 布什 [C1] 墨西哥 [SEP] [S0] [C0] [S1] [C1] [S2] [SEP] [S0] [S1] 访问 [S2]",
            "[C0] Bush [C1] Mexico [SEP] [T0] [C0] [T1] [C1] [T2] [SEP] [T0] [T1] visits [T2]",
        ),
    ],
)
def test_each_format(subwords, method, source, target):
    method = METHODS[method](subwords)
    assert shown(method.source(PAIR[0], BUSH)) == source
    assert shown(method.prefix(BUSH) + method.target(PAIR[1], BUSH)) == target


def test_a_template_with_no_name(subwords):
    template = METHODS["template"](subwords)
    assert shown(template.source("访问", [])) == "[SEP] [S0] [SEP] [S0] 访问"
    assert shown(template.prefix([]) + template.target("visits", [])) == "[SEP] [T0] [SEP] [T0] visits"


WORDS = st.sampled_from(
    ["[SEP]", "[C0]", "[T1]", "[PER0]", "[1]", "<unk>", "Bush", "访问", "'s", "，", "ﬁ", "😀"]
)
NAME = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)
FRAGMENT = st.lists(WORDS | st.sampled_from([" ", "  ", "\t", "\u3000", "\u2028"]), max_size=4).map("".join)


@st.composite
def pairs(draw):
    entries = draw(
        st.lists(st.tuples(NAME, NAME, st.sampled_from(["PER", "LOC", "my tag", "1"])), max_size=4)
    )
    source, target, starts, names = draw(FRAGMENT), draw(FRAGMENT), {}, []
    for at in draw(st.permutations(range(len(entries)))):
        starts[at], target = len(target), target + entries[at][1] + draw(FRAGMENT)
    for at, (name, translation, tag) in enumerate(entries):
        names.append(Constraint(len(source), len(source) + len(name), translation, tag, starts[at]))
        source += name + draw(FRAGMENT)
    return source, target, names


@pytest.mark.parametrize("name", METHODS)
@given(pair=pairs())
def test_each_method_reads_back_what_it_wrote(subwords, name, pair):
    (source, target, names), method = pair, METHODS[name](subwords)
    written = method.source(source, names), method.target(target, names)
    assert all(tokens == " ".join(tokens).split() for tokens in written)  # As fairseq will cut them.
    assert method.restore(written[1], names) == " ".join(target.split())

    # The source is whole too: read it as a target in which the names stand for themselves.
    own = [name._replace(translation=source[name.start : name.end]) for name in names]
    line = " ".join(written[0])
    if name == "termmind":
        line = re.sub(r"\[SEP\].*?\[/TERM\]", "", line)
    elif name == "template":
        line = re.sub(r"\[S(\d)\]", r"[T\1]", line.partition("[SEP]")[2])
    assert method.restore(line.split(), own) == " ".join(source.split())


@pytest.mark.parametrize(
    ("method", "output", "text"),
    [
        ("placeholder", "[PER0] ▁visits ▁ [LOC3] <unk>", "Bush visits"),
        ("template", "[C0] ▁visits", "Bush visits"),
        ("template", "[T0] [C1] [C7] [T1] [SEP] [T0] [T2] ▁visits", "Mexico visits"),
    ],
)
def test_a_models_slips_leave_no_marker_and_lose_no_word(subwords, method, output, text):
    assert METHODS[method](subwords).restore(output.split(), BUSH) == text


def test_a_name_that_the_target_has_once_is_marked_once():
    again = BUSH[0]._replace(start=9, end=11)
    assert distinct([again, *reversed(BUSH)]) == BUSH
