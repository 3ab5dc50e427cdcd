"""Flags and their help, made from the typed settings."""

import argparse
import difflib
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NoReturn

from entaug.conf.declaring import Declared, SettingsError, flag
from entaug.conf.settings import SizeSettings
from entaug.jobs.cli.commands import COMMANDS, GROUPS, Command, read_settings
from entaug.lib.version import VERSION


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingsError(f"{message}. See `{self.prog} --help`.")


def parse(arguments: Sequence[str] | None) -> tuple[Command, Declared]:
    parsed, unknown = _parser().parse_known_args(arguments)
    given = vars(parsed)
    name = given.pop("command")
    if unknown:
        _refuse(name, unknown[0])
    return COMMANDS[name], read_settings(COMMANDS[name].settings, given)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="entaug", description="Finds and fixes the names that a translation model gets wrong."
    )
    parser.add_argument("--version", action="version", version=f"entaug {VERSION}")
    groups: dict[str, Any] = {"": parser.add_subparsers(required=True, metavar="COMMAND")}

    def add(group: str, word: str, text: str) -> argparse.ArgumentParser:
        return groups[group].add_parser(
            word, help=text, description=text, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )

    for name, command in COMMANDS.items():
        group, _, word = name.rpartition(" ")
        if group not in groups:
            groups[group] = add("", group, GROUPS[group]).add_subparsers(required=True, metavar="STEP")
        own = add(group, word, command.help)
        own.set_defaults(command=name)
        _add_flags(own, command)
    return parser


def _add_flags(parser: argparse.ArgumentParser, command: Command) -> None:
    presets = ", or the preset paper" if issubclass(command.settings, SizeSettings) else ""
    parser.add_argument("--config", metavar="F", help=f"a YAML file of these settings{presets}")
    declared = {setting.name: setting for setting in fields(command.settings)}
    for name in command.names:
        default, metadata = declared[name].default, declared[name].metadata
        metavar, text = command.own_help.get(name, (metadata["metavar"], metadata["help"]))
        options: dict[str, Any] = {"metavar": metavar}
        if isinstance(default, bool):
            options = {"nargs": "?", "const": "true", "metavar": "true|false"}
        elif metavar.startswith("["):  # Its value may be left out.
            options = {"nargs": "?", "const": "true", "metavar": metavar.strip("[]")}
        elif isinstance(default, tuple):
            options |= {"action": "extend", "nargs": "+"}
            default = " ".join(default)
        shown = f" (default: {default:.4g})" if isinstance(default, float) else f" (default: {default})"
        parser.add_argument(flag(name), help=text + (shown if default else ""), **options)
        if "_" in name:  # A Databricks job passes its parameters under their own names.
            parser.add_argument(f"--{name}", help=argparse.SUPPRESS, **options)


def _refuse(command: str, argument: str) -> NoReturn:
    if not argument.startswith("-"):
        raise SettingsError(
            f"Unexpected argument: {argument}. Put a glob in quotes, so that the shell leaves it."
        )
    name = argument.lstrip("-").partition("=")[0].replace("-", "_")
    if near := difflib.get_close_matches(name, COMMANDS[command].names, n=1):
        raise SettingsError(f"Unknown setting: {name}. Did you mean {near[0]}?")
    raise SettingsError(f"Unknown setting: {argument}. See `entaug {command} --help`.")
