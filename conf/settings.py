"""Every setting, once: its type, its default and its help. Flags, YAML and Python all come through here."""

import difflib
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from importlib import resources
from pathlib import Path
from typing import Any, Self

import yaml


class SettingsError(ValueError):
    """A setting is unknown, missing or out of range."""


def _text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("text")
    return os.fspath(value)


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list | tuple) else [value]))


def _switch(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise ValueError("true or false")
    return word in ("true", "yes", "1")


def _number(kind: type, low: float, high: float = math.inf) -> Callable[[Any], Any]:
    def parse(value: Any) -> Any:
        try:
            number = kind(str(value))
        except ValueError:
            number = math.nan
        if not (low <= number <= high and math.isfinite(number)):
            limits = f"of {low} or more" if high == math.inf else f"from {low} to {high}"
            raise ValueError(f"a {'whole ' if kind is int else ''}number {limits}")
        return number

    return parse


def _or_none(parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if str(value).strip().lower() == "none" else parse(value)


def _choice(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if str(value).strip().lower() not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return str(value).strip().lower()

    return parse


def _choices(*choices: str) -> Callable[[Any], tuple[str, ...]]:
    """Also from one string, with commas or spaces between them."""
    return lambda value: tuple(map(_choice(*choices), " ".join(_texts(value)).replace(",", " ").split()))


def _encoding(value: Any) -> str:
    try:
        "".encode(_text(value))
    except LookupError:
        raise ValueError("an encoding that Python knows, such as gb18030, cp1252 or utf-16") from None
    return str(value)


def _setting(default: Any, parse: Callable[[Any], Any], metavar: str, help: str) -> Any:
    return field(default=default, metadata={"parse": parse, "metavar": metavar, "help": help})


@dataclass(frozen=True, kw_only=True)
class Settings:
    source: str = _setting("", _text, "F", "the source side, a sentence a line: a file, glob or folder")
    target: str = _setting("", _text, "F", "the target side, line for line")
    input: str = _setting("", _text, "F", "both sides in one table: TSV, CSV, JSON lines or Parquet")
    table: str = _setting("", _text, "NAME", "both sides in a table of Spark's catalog")
    source_column: str = _setting("", _text, "NAME", "the table's source column, if not `source` or the code")
    target_column: str = _setting("", _text, "NAME", "the table's target column, likewise")
    order_by: str = _setting("", _text, "NAME", "the column that orders a catalog table or DataFrame")
    source_lang: str = _setting("", _text, "CODE", "the source language, such as zh")
    target_lang: str = _setting("", _text, "CODE", "the target language, such as en")
    encoding: str = _setting("utf-8", _encoding, "NAME", "the corpus's encoding")
    output: str = _setting("", _text, "OUT", "the folder for versions and cached stages")

    dictionary: str = _setting("", _text, "F", "a table of source, target and optionally tag; else mined")
    dictionary_encoding: str = _setting("utf-8", _encoding, "NAME", "the dictionary's encoding")
    mine: bool = _setting(False, _switch, "", "add mined entries to --dictionary")
    min_count: int = _setting(5, _number(int, 1), "N", "the fewest mentions of a mined entry")
    tagger: str = _setting(
        "auto", _text, "NAME", "what types names: auto, builtin (no download) or a Hugging Face NER model"
    )
    aligner: str = _setting("hmm", _text, "NAME", "hmm (no download), bert or a Hugging Face encoder")
    alignments: str = _setting("", _text, "F", "your own word alignments, in Pharaoh format")

    model: str = _setting(
        "",
        _text,
        "NAME|PATH",
        "a Hugging Face translation model or a fairseq checkpoint; else T is an estimate",
    )
    model_data: str = _setting("", _text, "DIR", "the folder of a checkpoint's dict.LANG.txt, if not its own")
    subwords: tuple[str, ...] = _setting(
        (), _texts, "F", "a fairseq model's spm.model or BPE codes; two files for source and target"
    )
    model_prefix: str = _setting("", _text, "TEXT", "text that the model needs before each source")
    precision: str = _setting(
        "auto", _choice("auto", "fp32", "bf16", "fp16"), "P", "auto, fp32, bf16 or fp16, for --model"
    )

    n: int = _setting(350, _number(int, 0, 1_000_000), "N", "pairs for a name whose factor is 1")
    budget: float | None = _setting(
        0.1,
        _or_none(_number(float, 0)),
        "SHARE",
        "the most synthetic pairs, as a share of the corpus, or none",
    )
    floor: float = _setting(math.log(2), _number(float, 0.001), "C", "the least diversity that divides T")
    window: int = _setting(3, _number(int, 1, 100), "N", "the tokens on each side that make a context")
    factors: str = _setting(
        "both",
        _choice("both", "difficulty", "diversity", "uniform"),
        "F",
        "both, or an ablation: difficulty, diversity or uniform",
    )
    short_hosts: float = _setting(
        1.0, _number(float, 0.01, 1), "SHARE", "draw only from this share of the hosts, the shortest"
    )
    exclude: tuple[str, ...] = _setting((), _texts, "F", "test or validation files; may be repeated")
    seed: int = _setting(1, _number(int, 0, 2**63 - 1), "N", "the seed of every draw")

    shards: bool = _setting(False, _switch, "", "write the corpus in shards, which versions share")
    keep: int = _setting(3, _number(int, 1), "N", "how many versions to keep")
    max_shrink: float | None = _setting(
        None, _or_none(_number(float, 0, 1)), "SHARE", "fail if the corpus or dictionary shrinks by more"
    )
    master: str = _setting("", _text, "URL", "a Spark master, or sc://HOST for Connect; else local[*]")

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """Check and convert settings, which may all be strings. They override those in `config`."""
        given = _normalized(given)
        config = given.pop("config", "")
        values = {**(read_yaml(_text(config), "--config") if config else {}), **given}
        known = {setting.name: setting for setting in fields(cls)}
        parsed = {}
        for name, value in values.items():
            if name not in known:
                near = difflib.get_close_matches(name, known, n=1)
                hint = f"Did you mean {near[0]}?" if near else "The command's --help lists them."
                raise SettingsError(f"Unknown setting: {name}. {hint}")
            if value is None and name != "budget":
                continue
            try:
                parsed[name] = known[name].metadata["parse"](value)
            except ValueError as error:
                raise SettingsError(f"{flag(name)} must be {error}, not {value!r}.") from None
        return cls(**parsed)

    def require(self, *names: str) -> None:
        if missing := [flag(name) for name in names if not getattr(self, name)]:
            raise SettingsError(f"Missing: {', '.join(missing)}.")


RIVALS = ("placeholder", "termmind", "template")
ARMS = ("baseline", "ours", "control", "uniform", "difficulty", "diversity", *RIVALS, "template-ours")


@dataclass(frozen=True, kw_only=True)
class TrainingSettings(Settings):
    """Those of `entaug train`, `translate` and `experiment`, which can share one file."""

    preset: str = _setting("small", _text, "NAME|F", "how to train: small, paper or your own file")
    steps: int = _setting(0, _number(int, 1), "N", "how many steps, if not the preset's")
    fairseq_args: str = _setting(
        "", _text, "TEXT", "further flags for fairseq-train: --fairseq-args='--lr 1e-3'"
    )
    fairseq: str = _setting("", _text, "DIR", "your fairseq environment, or its Python; else one is created")
    method: str = _setting("plain", _choice("plain", *RIVALS), "M", f"plain, or a rival: {', '.join(RIVALS)}")
    beam: int = _setting(4, _number(int, 1, 100), "N", "the beam for translating")

    arms: tuple[str, ...] = _setting(ARMS[:3], _choices(*ARMS), "ARM", f"of {', '.join(ARMS)}")
    test_source: tuple[str, ...] = _setting((), _texts, "F", "each test set's source, as text or SGM")
    test_target: tuple[str, ...] = _setting((), _texts, "F", "each test set's reference, in the same order")
    holdout: bool = _setting(False, _switch, "", "also test on five held-out sentences for each name")
    names: str = _setting("", _text, "F", "the dictionary to hold out and score by, if not the run's own")
    parallel: int = _setting(1, _number(int, 1), "N", "how many arms train at once")

    def for_job(self, **changes: Any) -> Settings:
        return Settings(
            **{setting.name: getattr(self, setting.name) for setting in fields(Settings)} | changes
        )


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _normalized(values: Mapping[str, Any]) -> dict[str, Any]:
    """An empty string is no value: that is how a widget or a job parameter is left blank."""
    return {str(key).lower().replace("-", "_"): value for key, value in values.items() if value != ""}


def read_yaml(name: str, setting: str, prefix: str = "") -> dict[str, Any]:
    """The user's file, or the preset in this folder that is called `prefix` and `name`."""
    preset = resources.files(__package__) / f"{prefix}{name}.yaml"
    file = preset if name.isalpha() and preset.is_file() and not Path(name).is_file() else Path(name)
    try:
        # Every value stays a string, or Norwegian's code `no` would become False.
        values = yaml.load(file.read_bytes(), yaml.BaseLoader) or {}
    except OSError as error:
        raise SettingsError(f"Cannot read {setting} {name}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise SettingsError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise SettingsError(f"{name} must hold one `setting: value` a line.")
    return {key: None if value in ("null", "~") else value for key, value in _normalized(values).items()}
