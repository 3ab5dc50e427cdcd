"""The settings of `entaug train` and `entaug experiment`."""

from dataclasses import dataclass

from entaug.conf.declaring import (
    choice,
    choices,
    number,
    numbers,
    setting,
    switch,
    text,
    texts,
)
from entaug.conf.settings import (
    FACTORS,
    CorpusSettings,
    DictionarySettings,
    ModelFileSettings,
    ModelSettings,
    ReviewSettings,
    RunSettings,
    SizeSettings,
    TeachingSettings,
)

RIVALS = ("placeholder", "termmind", "template")
ARMS = ("baseline", "ours", "control", *FACTORS, "lexical", *RIVALS, "template-ours")


@dataclass(frozen=True, kw_only=True)
class TrainingSettings(ModelFileSettings, DictionarySettings, CorpusSettings, RunSettings):
    """Training with fairseq"""

    preset: str = setting("small", text, "NAME|F", "how to train: small, base, paper or your own file")
    steps: int = setting(0, number(int, 1), "N", "how many steps, if not the preset's")
    fairseq_args: str = setting(
        "", text, "TEXT", "further flags for fairseq-train: --fairseq-args='--lr 1e-3'"
    )
    fairseq: str = setting("", text, "DIR", "your fairseq environment, or its Python; else one is created")
    method: str = setting("plain", choice("plain", *RIVALS), "M", f"plain, or a rival: {', '.join(RIVALS)}")


@dataclass(frozen=True, kw_only=True)
class ExperimentSettings(SizeSettings, ModelSettings, TeachingSettings, ReviewSettings, TrainingSettings):
    """The arms and their tests"""

    arms: tuple[str, ...] = setting(ARMS[:3], choices(*ARMS), "ARM", f"of {', '.join(ARMS)}")
    seeds: tuple[int, ...] = setting(
        (), numbers(0, 2**63 - 1), "N", "further seeds to train with, beside --seed"
    )
    repeated: tuple[str, ...] = setting(ARMS[:2], choices(*ARMS), "ARM", "the arms that get all of --seeds")
    test_source: tuple[str, ...] = setting((), texts, "F", "each test set's source, as text or SGM")
    test_target: tuple[str, ...] = setting((), texts, "F", "each test set's reference, in the same order")
    holdout: bool = setting(False, switch, "", "also test on five held-out sentences for each name")
    names: str = setting("", text, "F", "the names to hold out and score by; else --dictionary, or else NER")
    beam: int = setting(4, number(int, 1, 100), "N", "the beam for translating")
    parallel: int = setting(1, number(int, 1), "N", "how many arms train at once")
