import pytest

from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.evaluation.evaluate import evaluate
from entaug.lib.evaluation.comparison import compare, comparison_text


def test_seeds_give_a_mean_and_a_spread_and_each_arm_its_distance_from_ours(tmp_path):
    references = [f"They went to {name} by train ." for name in ["Lima"] * 20 + ["Oslo"] * 20]
    (tmp_path / "reference").write_text("\n".join(references))
    (tmp_path / "names").write_text(
        "source\ttarget\ttag\tcount\n利马\tLima\tLOC\t3\n奥斯陆\tOslo\tLOC\t90\n", "utf-8"
    )

    def missing(count):
        return ["They went there by train ."] * count + references[count:]

    settings = EvaluateSettings(
        target_lang="en", reference=(str(tmp_path / "reference"),), dictionary=str(tmp_path / "names")
    )
    evaluation = evaluate(settings, {"a": missing(20), "b": missing(12), "ours": missing(4)})
    table = compare(evaluation, {"baseline": ["a", "b"], "ours": ["ours"]}, {"ours": 2.5}, settings.seed)
    accuracy, rare = table["baseline"]["accuracy"], table["baseline"]["rare"]
    assert (accuracy["seeds"], accuracy["mean"], accuracy["from_ours"]) == ([50, 70], 60, -30)
    assert accuracy["spread"] == pytest.approx(14.14, abs=0.01)
    assert (rare["mean"], rare["from_ours"]) == (20, -60)
    assert accuracy["interval"][0] < -30 < accuracy["interval"][1] < 0
    assert rare["interval"][0] < -60 < rare["interval"][1] < -30
    assert "seconds" not in table["baseline"]
    assert "60.0 ± 14.1 [-" in comparison_text(table)
