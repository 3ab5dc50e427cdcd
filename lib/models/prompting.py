"""A language model's tokenizer, with the prompt around a source and the tokens that end an answer."""

import re
from collections.abc import Sequence
from typing import Any

import jinja2
import langcodes

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.languages.prompts import TO_CONTINUE, lead_in, need_languages, prompt_around
from entaug.lib.models.decoding import Request
from entaug.lib.models.tokens import Ids, text_of
from entaug.lib.models.usage import read_json, remembered_by

_LAST_TAG = re.compile(r"<[a-z]{2,3}> *$")


class Prompting:
    def __init__(self, tokenizer: Any, folder: str, langs: tuple[str, str], prefix: str, prompt: str) -> None:
        need_languages(langs, prefix)
        self.tokenizer = tokenizer
        template = str(self.tokenizer.chat_template or "")
        # TranslateGemma's template writes the whole prompt, from the codes of the two languages.
        self._codes = [_code_in(template, code) for code in langs] if "source_lang_code" in template else []
        if self._codes and (prefix or prompt):
            raise EntaugError(
                "This model's chat template is its prompt. Leave out --prompt and --model-prefix."
            )
        self.reads_terms = not self._codes
        # With no chat template, a model goes on with a text, unless it was tuned to answer on the next line.
        goes_on = not (template or remembered_by(folder).get("answers_below"))
        prompt = "{source}" if self._codes else prompt or (TO_CONTINUE if goes_on else "")
        self._around = (prefix, "") if prefix else prompt_around(prompt, langs)
        # One that is given the target's tag last, as Seed-X is, answers right after it, up to its end token.
        follows_tag = goes_on and bool(_LAST_TAG.search(self._around[1]))
        self._continues = follows_tag or (goes_on and self._around[1].rstrip(" ").endswith(":"))
        self.is_one_line = not (template or follows_tag)
        self.end = self._end_of_answer(folder)
        self.ends = {self.end, self.tokenizer.eos_token_id} - {None}
        if self.is_one_line:
            texts = self.tokenizer.batch_decode([[token] for token in range(len(self.tokenizer))])
            self.ends |= {token for token, text in enumerate(texts) if "\n" in text}

    def _end_of_answer(self, folder: str) -> int:
        """The token with which the chat template ends a turn. With no template, that which ends a line or a text."""
        if self.is_one_line:
            return self._ids(["\n"])[0][-1]
        if not self.tokenizer.chat_template:
            end = self.tokenizer.eos_token_id
            return read_json(folder, "config.json")["eos_token_id"] if end is None else end
        turns = [self._turn("?"), {"role": "assistant", "content": "ANSWER"}]
        after = self._chat(turns).rpartition("ANSWER")[2].strip()
        return next(iter(self._ids([after])[0]), self.tokenizer.eos_token_id)

    def _turn(self, text: str) -> dict[str, Any]:
        if not self._codes:
            return {"role": "user", "content": text}
        source, target = self._codes
        part = {"type": "text", "source_lang_code": source, "target_lang_code": target, "text": text}
        return {"role": "user", "content": [part]}

    def _chat(self, turns: list[Any], **options: Any) -> Any:
        """Qwen3 would otherwise answer with its reasoning."""
        try:
            return self.tokenizer.apply_chat_template(turns, tokenize=False, enable_thinking=False, **options)
        except jinja2.TemplateError as error:
            raise EntaugError(f"The model's chat template refuses the prompt: {first_line(error)}") from error

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer(list(texts), add_special_tokens=False)["input_ids"]

    def prompts(self, requests: Sequence[Request]) -> Ids:
        prompts = [lead_in(one.terms, one.earlier) + one.source.join(self._around) for one in requests]
        if not self.tokenizer.chat_template:
            return self.tokenizer([one.rstrip(" ") if self._continues else f"{one}\n" for one in prompts])[
                "input_ids"
            ]
        chats = [[self._turn(prompt)] for prompt in prompts]
        return self._ids(self._chat(chats, add_generation_prompt=True))

    def encode(self, sources: Sequence[str], targets: Sequence[str]) -> tuple[Ids, Ids]:
        answers = self._ids([f" {target}" if self._continues and target else target for target in targets])
        return self.prompts(list(map(Request, sources))), [[*ids, self.end] for ids in answers]

    def text_of(self, tokens: Sequence[int]) -> str:
        end = next((at for at, token in enumerate(tokens) if token in self.ends), len(tokens))
        if self.is_one_line:  # Its last token may have a full stop too.
            return text_of(self.tokenizer, tokens[: end + 1]).partition("\n")[0]
        return text_of(self.tokenizer, tokens[:end])


def _code_in(template: str, code: str) -> str:
    """The nearest code that the template lists. It may have zh-Hans, and no zh-CN."""
    given = langcodes.Language.get(code or "und")
    written = f"{given.language}-{given.maximize().script}" if given.territory else str(given)
    near = (str(given), written, str(given.language))
    return next((own for own in near if re.search(f"[\"']{own}[\"']", template)), code)
