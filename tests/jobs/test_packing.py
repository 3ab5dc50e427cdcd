"""Several names in one host, and what `auto` means in a small corpus."""

from collections import Counter

import pytest

from entaug.lib.method.defaults import auto_budget, auto_names_per_pair

FRAME = {"source": "", "target": ""}
PLACES = {"秘鲁": "Peru", "智利": "Chile", "肯尼亚": "Kenya", "挪威": "Norway", "荷兰": "Netherlands"}
PEOPLE = {"李伟": "Li Wei", "王芳": "Wang Fang", "张敏": "Zhang Min"}


@pytest.fixture
def trips(spark, tmp_path):
    said = {zh: f"the {en}" if en == "Netherlands" else en for zh, en in PLACES.items()}
    pairs = [
        (
            f"{who}从{start}飞往{end}，用了{hours}小时。",
            f"{en} flew from {said[start]} to {said[end]}, in {hours} hours.",
        )
        for hours, (who, en) in enumerate(PEOPLE.items(), 7)
        for start in PLACES
        for end in PLACES
        if start != end
    ]
    rows = [f"{zh}\t{en}\t{tag}" for tag, own in (("LOC", PLACES), ("PER", PEOPLE)) for zh, en in own.items()]
    (tmp_path / "names").write_text("\n".join(rows), encoding="utf-8")
    return pairs, {
        "pairs": spark.createDataFrame(pairs, "source string, target string"),
        "dictionary": tmp_path / "names",
    }


def test_a_small_corpus_gets_four_tenths_more_pairs_with_several_names_in_each(run, out, trips):
    pairs, given = trips
    result = run(**given, **FRAME, budget="auto")
    synthetic, carried = out.synthetic(), Counter()
    assert len(synthetic) == result.synthetic.count() == len(pairs) * 4 // 10
    for row in synthetic:
        swaps = [row, *row["further_swaps"]]
        carried.update(swap["entity_target"] for swap in swaps[1:])
        assert len({swap["entity_source"] for swap in swaps}) == len(swaps)
        source, target = pairs[row["host_line"] - 1]
        target = target.replace("the Netherlands", "Netherlands")
        for swap in swaps:
            assert (swap["entity_source"] in PEOPLE) == (swap["replaced_source"] in PEOPLE)
            source = source.replace(swap["replaced_source"], swap["entity_source"])
            target = target.replace(swap["replaced_target"], swap["entity_target"])
        assert (row["source"], row["target"]) == (source, target.replace("Netherlands", "the Netherlands"))
    assert carried.total() > len(synthetic)
    assert carried == Counter({name: int(row["carried"]) for name, row in out.entities().items()})


@pytest.mark.parametrize(
    ("settings", "most"), [({"budget": 0.5}, 1), ({"budget": 0.5, "names_per_pair": 2}, 2)]
)
def test_a_stated_budget_has_one_name_in_a_pair_unless_more_are_asked_for(run, out, trips, settings, most):
    run(**trips[1], **FRAME, **settings)
    assert max(1 + len(row["further_swaps"]) for row in out.synthetic()) == most


def test_no_automatic_setting_takes_a_step_as_the_corpus_grows():
    for pairs in range(1000, 1_000_000, 1000):
        assert 1 <= auto_budget(1.05 * pairs) / auto_budget(pairs) < 1.053
        assert 0.9 < auto_names_per_pair(1.05 * pairs) / auto_names_per_pair(pairs) <= 1
    assert (auto_budget(10**6), auto_names_per_pair(10**6), auto_names_per_pair(10**5)) == (10**5, 1, 6)


def test_most_synthetic_pairs_survive_a_few_more_lines(run, out, sample_pairs):
    def pairs(count):
        run(sample_pairs[:count], **FRAME, budget="none", n=20)
        return {(row["source"], row["target"]) for row in out.synthetic()}

    before = pairs(392)
    assert len(before & pairs(400)) > 0.9 * len(before)
