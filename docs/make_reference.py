"""Writes reference.md from the code: `python docs/make_reference.py`. A test fails if the page is out of date."""

import inspect
from dataclasses import fields
from pathlib import Path

import entaug
from entaug.conf.declaring import flag
from entaug.jobs.cli.commands import COMMANDS

PAGE = Path(__file__).with_name("reference.md")
START = """# Reference

Every setting and public function. `python docs/make_reference.py` writes this page from the code.

A setting is a flag (`--source-lang`), a key in a `--config` file, or a Python argument (`source_lang`).
[Terms](terms.md) explains the words. `prepare` and `score` take the settings of `augment`.
"""


def row(command, setting):
    metavar, text = command.own_help.get(
        setting.name, (setting.metadata["metavar"], setting.metadata["help"])
    )
    default = setting.default
    if isinstance(default, tuple):
        default = " ".join(default)
    shown = f"{default:.4g}" if isinstance(default, float) else str(default).lower()
    cells = f"`{f'{flag(setting.name)} {metavar}'.strip()}`", shown, text.replace("<", "&lt;")
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def commands():
    first_with = {}
    for name, command in COMMANDS.items():
        yield f"\n## entaug {name}\n\n{command.help[0].upper()}{command.help[1:]}.\n"
        rows = {one.name: row(command, one) for one in fields(command.settings) if one.name in command.names}
        # A group of settings is explained once.
        shared = [key for key, text in rows.items() if first_with.setdefault(text, name) == "augment" != name]
        if own := [text for key, text in rows.items() if key not in shared or len(shared) < 5]:
            yield from ("| Flag | Default | Meaning |", "|---|---|---|", *own, "")
        if len(shared) >= 5 and own:
            yield f"As for [`augment`](#entaug-augment): {', '.join(f'`{flag(key)}`' for key in shared)}."


def described(name, function):
    signature = inspect.signature(function)
    plain = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    arguments = signature.replace(parameters=plain, return_annotation=signature.empty)
    return f"```python\n{name}{arguments}\n```\n\n{inspect.getdoc(function) or ''}\n"


def functions():
    yield "\n## Python\n"
    for name in entaug.__all__:
        value = getattr(entaug, name)
        yield f"### entaug.{name}\n"
        yield described(f"entaug.{name}", value)
        for method, function in vars(value).items() if name == "Translator" else ():
            if inspect.isfunction(function) and not method.startswith("_"):
                yield described(f"{name}.{method}", function)


def page():
    text = "\n".join([START, *commands(), *functions()])
    while "\n\n\n" in text:
        text = text.replace("\n\n\n", "\n\n")
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
