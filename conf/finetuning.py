"""The settings of `entaug finetune`."""

from dataclasses import dataclass

from entaug.conf.declaring import (
    choice,
    number,
    or_auto,
    or_none,
    setting,
)
from entaug.conf.settings import (
    Auto,
    CorpusSettings,
    DictionarySettings,
    ModelSettings,
    ReviewSettings,
    RunSettings,
    Seeded,
    TeachingSettings,
)

AUTO_MINUTES = 60


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(Seeded):
    """Training"""

    teach_pairs: int = setting(
        28, number(int, 1, 10_000), "N", "the synthetic pairs that each name is trained on"
    )
    real_pairs: float = setting(
        0.55,
        number(float, 0, 100),
        "X",
        "real pairs for each synthetic one, to keep other translations unchanged",
    )
    look_alikes: float = setting(
        1.0, number(float, 0, 20), "X", "a multiplier on the number of look-alikes to train on"
    )
    test_pairs: int = setting(
        1000,
        number(int, 1),
        "N",
        "the held-out real pairs that report BLEU and chrF; as many others choose the model",
    )
    learning_rate: float = setting(
        0.0015, number(float, 0, 1), "X", "of the LoRA adapter, which is scaled to each layer"
    )
    rank: int = setting(64, number(int, 1), "N", "of the LoRA adapter")
    precision: str = setting(
        "auto", choice("auto", "fp32", "bf16", "fp16"), "P", "auto, fp32, bf16 or fp16, for --model"
    )


@dataclass(frozen=True, kw_only=True)
class FinetuneSettings(
    TrainingOptions,
    ModelSettings,
    TeachingSettings,
    ReviewSettings,
    DictionarySettings,
    CorpusSettings,
    RunSettings,
):
    """Time"""

    minutes: float | Auto | None = setting(
        "auto",
        or_auto(or_none(number(float, 0.01))),
        "N",
        f"the time for training and testing, or none; auto is {AUTO_MINUTES}, or none with --teach",
    )
