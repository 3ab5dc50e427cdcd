"""What a language model is told, in chat files and when entaug runs one."""

import re
from collections.abc import Sequence

import langcodes

from entaug.lib.errors import EntaugError

_FIELD = re.compile(r"\{(source|source_lang|target_lang|target_code)\}")
_DEFAULT = "Translate from {source_lang} to {target_lang}:\n{source}"
TO_A_CHAT_MODEL = (
    "Translate from {source_lang} to {target_lang}. Reply with the translation alone.\n\n{source}"
)
TO_CONTINUE = "Translate from {source_lang} to {target_lang}.\n{source_lang}: {source}\n{target_lang}:"
TAG_LAST = "Translate the following {source_lang} sentence into {target_lang}:\n{source} <{target_code}>"  # Seed-X's.


def need_languages(langs: tuple[str, str], prefix: str) -> None:
    if not (prefix or all(langs)):
        raise EntaugError(
            "A language model's prompt names the languages. Give --source-lang and --target-lang."
        )


def prompt_around(prompt: str, langs: tuple[str, str]) -> tuple[str, str]:
    """The text before a sentence and after it. A prompt with no {source} gets the sentence on a line below."""
    source, target = (langcodes.Language.get(code).display_name() for code in langs)
    names = {"source_lang": source, "target_lang": target, "source": "{source}"}
    names["target_code"] = str(langcodes.Language.get(langs[1]).language)
    text = (prompt or _DEFAULT).replace("\\n", "\n")  # As it is typed in a shell.
    before, found, after = _FIELD.sub(lambda field: names[field[1]], text).partition("{source}")
    if not found and (unknown := re.search(r"\{\w+\}", before)):
        raise EntaugError(
            f"--prompt has {unknown[0]}. "
            "Its fields are {source}, {source_lang}, {target_lang} and {target_code}."
        )
    return (before, after) if found else (f"{before}\n", "")


def lead_in(terms: Sequence[tuple[str, str]], earlier: Sequence[str] = ()) -> str:
    """What goes before the prompt of a sentence that holds entries of a glossary, or follows others in a document."""
    context = f"The text so far, which is not to be translated: {' '.join(earlier)}\n" * bool(earlier)
    return context + "".join(f'Translate "{source}" as "{target}".\n' for source, target in terms)
