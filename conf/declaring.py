"""How a setting is declared, and read from flags, YAML or Python."""

import difflib
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from functools import partial
from importlib import resources
from pathlib import Path
from types import NoneType
from typing import Any, Self, get_args

import yaml


class SettingsError(ValueError):
    """A setting is unknown, missing or out of range."""


def text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("text")
    return os.fspath(value)


def word(value: Any) -> str:
    return text(value).strip().lower()


def one_line(value: Any) -> str:
    if not text(value).isprintable():
        raise ValueError("text with no line break or tab")
    return text(value)


def column(value: Any) -> str:
    return str(value) if type(value) is int else text(value)


def texts(value: Any) -> tuple[str, ...]:
    return tuple(map(text, value if isinstance(value, list | tuple) else [value]))


def switch(value: Any) -> bool:
    said = str(value).strip().lower()
    if said not in ("true", "yes", "1", "false", "no", "0"):
        raise ValueError("true or false")
    return said in ("true", "yes", "1")


def documents(value: Any) -> str:
    """`lines`, `blank`, or a file of ids. A switch that is on means `blank`."""
    said = str(value).strip().lower()
    words = {"true": "blank", "false": "", "blank": "blank", "lines": "lines"}
    return words[said] if said in words else text(value)


def number(kind: type, low: float, high: float = math.inf) -> Callable[[Any], Any]:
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


def or_word(word: str, meaning: Any, parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def parse_either(value: Any) -> Any:
        try:
            return meaning if str(value).strip().lower() == word else parse(value)
        except ValueError as error:
            raise ValueError(f"{error}, or {word}") from None

    return parse_either


or_none, or_auto = partial(or_word, "none", None), partial(or_word, "auto", "auto")


def choice(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if str(value).strip().lower() not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return str(value).strip().lower()

    return parse


def choices(*choices: str) -> Callable[[Any], tuple[str, ...]]:
    """Also from one string, with commas or spaces between them."""
    return lambda value: tuple(map(choice(*choices), " ".join(texts(value)).replace(",", " ").split()))


def numbers(low: int, high: int) -> Callable[[Any], tuple[int, ...]]:
    """Whole ones, in a list or in one string with commas or spaces between them."""

    def parse(value: Any) -> tuple[int, ...]:
        given = " ".join(map(str, value if isinstance(value, list | tuple) else [value]))
        return tuple(map(number(int, low, high), given.replace(",", " ").split()))

    return parse


def codec(value: Any) -> str:
    try:
        "".encode(text(value))
    except LookupError:
        raise ValueError("an encoding that Python knows, such as gb18030, cp1252 or utf-16") from None
    return str(value)


class Affects(Enum):
    """What a setting changes in a run's result. A refresh and an experiment both go by this."""

    NOTHING = auto()  # It says where things are, or how to run. What the files hold is fingerprinted instead.
    INPUTS = auto()  # It decides what the pairs, the dictionary and the model are, or how they are stored.
    SYNTHETIC = auto()  # Given those, it decides the synthetic pairs.


def setting(
    default: Any, parse: Callable[[Any], Any], metavar: str, help: str, affects: Affects = Affects.SYNTHETIC
) -> Any:
    return field(
        default=default, metadata={"parse": parse, "metavar": metavar, "help": help, "affects": affects}
    )


@dataclass(frozen=True, kw_only=True)
class Declared:
    """Settings that are declared with `setting`."""

    @classmethod
    def read(cls, given: Mapping[str, Any], others: Iterable[str] = ()) -> Self:
        """Check and convert settings, which may all be strings. They override those in `config`.

        That file may serve several commands, and so hold `others` too.
        """
        given = _normalized(given)
        config = given.pop("config", "")
        known = {one.name: one for one in fields(cls)}
        stored = read_yaml(text(config), "--config") if config else {}
        values = {
            name: value for name, value in stored.items() if name in known or name not in others
        } | given
        parsed = {}
        for name, value in values.items():
            if name not in known:
                near = difflib.get_close_matches(name, known, n=1)
                hint = f"Did you mean {near[0]}?" if near else "The command's --help lists them."
                raise SettingsError(f"Unknown setting: {name}. {hint}")
            if value is None and NoneType not in get_args(known[name].type):
                continue
            try:
                parsed[name] = known[name].metadata["parse"](value)
            except ValueError as error:
                raise SettingsError(f"{flag(name)} must be {error}, not {value!r}.") from None
        return cls(**parsed)

    @classmethod
    def like(cls, other: "Declared", **changes: Any) -> Self:
        """With those of its settings that the other has too."""
        shared = {name: value for name, value in other.values().items() if name in cls.__dataclass_fields__}
        return cls(**shared | changes)

    def values(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

    def require(self, *names: str) -> None:
        if missing := [flag(name) for name in names if not getattr(self, name)]:
            raise SettingsError(f"Missing: {', '.join(missing)}.")

    def changed(self, *names: str) -> list[str]:
        """Those of these settings that do not have their defaults."""
        return [name for name in names if getattr(self, name) != getattr(type(self), name)]

    def affecting(self, *affects: Affects) -> dict[str, Any]:
        """As a manifest's JSON has them."""
        values = {
            one.name: getattr(self, one.name) for one in fields(self) if one.metadata["affects"] in affects
        }
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _normalized(values: Mapping[str, Any]) -> dict[str, Any]:
    """An empty string is no value: that is how a widget or a job parameter is left blank."""
    return {str(key).lower().replace("-", "_"): value for key, value in values.items() if value != ""}


def read_yaml(name: str, option: str, prefix: str = "") -> dict[str, Any]:
    """The user's file, or the preset in this folder that is called `prefix` and `name`."""
    preset = resources.files(__package__) / f"{prefix}{name}.yaml"
    file = preset if name.isalpha() and preset.is_file() and not Path(name).is_file() else Path(name)
    try:
        # Every value stays a string, or Norwegian's code `no` would become False.
        values = yaml.load(file.read_bytes(), yaml.BaseLoader) or {}
    except OSError as error:
        raise SettingsError(f"Cannot read {option} {name}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise SettingsError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise SettingsError(f"{name} must hold one `setting: value` a line.")
    return {key: None if value in ("null", "~") else value for key, value in _normalized(values).items()}
