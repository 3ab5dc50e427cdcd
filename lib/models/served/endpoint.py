"""Asking a server, through the official client. The key stays in this process's environment."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.hashing import fingerprint
from entaug.lib.languages.prompts import need_languages
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.scoring import Scoring

KEY = "OPENAI_API_KEY"
_RETRIES, _SECONDS = 6, 300  # The client waits longer after each failure, or as long as the server asks.
_TO_THINK = 8192  # Tokens, for a model that is cut off before its answer has begun.
_NAMES_LISTED = 10
_THOUGHT = re.compile(r"(?s).*</think>|\s*<think>.*")


class Reply(NamedTuple):
    text: str
    is_whole: bool


def is_served(model: str) -> bool:
    return model.lower().startswith(("http://", "https://"))


def find_served(how: Scoring) -> ModelFiles | None:
    if not is_served(how.model):
        if how.served_model:
            raise EntaugError(
                "--served-model is for a --model that is an address, such as http://host:8000/v1."
            )
        return None
    need_languages(how.langs, how.prefix)
    return ModelFiles(how.model, key=fingerprint(how.model, how.served_model))


class Endpoint:
    def __init__(self, how: Scoring) -> None:
        import openai  # It takes half a second.

        try:
            parts = urlsplit(how.model)
            is_address = bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address:
            raise EntaugError(f"--model {how.model} is no valid address. Write it as http://host:8000/v1.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise EntaugError(
                f"--model must be an address with no password or parameters. Put the key in {KEY}."
            )
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._address, self._key = parts._replace(path=path).geturl(), os.environ.get(KEY, "").strip()
        self._client = openai.OpenAI(
            base_url=self._address, api_key=self._key or "none", max_retries=_RETRIES, timeout=_SECONDS
        )
        self.model = how.served_model or self._only_model()

    def _only_model(self) -> str:
        with self._explained("Name the model with --served-model."):
            names = sorted(
                one.id for one in self._client.with_options(max_retries=2).models.list().data or ()
            )
        if len(names) != 1:
            listed = f": {', '.join(names[:_NAMES_LISTED])}" * bool(names)
            raise EntaugError(
                f"{self._address} serves {len(names)} models{listed}. Name one with --served-model."
            )
        return str(names[0])

    def ask(self, prompt: str, most: int) -> Reply:
        """What the server filters out or gives up on is an empty answer."""
        with self._explained("Check the address, which mostly ends in /v1, and --served-model."):
            (choice, *_) = self._client.chat.completions.create(
                model=self.model,
                messages=[{"role": "user", "content": prompt}],
                temperature=0,
                max_tokens=most,
                seed=1,
            ).choices
            text = _THOUGHT.sub("", choice.message.content or "", 1)
            if choice.finish_reason == "length" and not text.strip() and most < _TO_THINK:
                return self.ask(prompt, _TO_THINK)
            if choice.finish_reason not in ("content_filter", "abort", "error"):
                return Reply(text.strip(), choice.finish_reason != "length")
        return Reply("", False)

    @contextmanager
    def _explained(self, advice: str) -> Iterator[None]:
        """No error is chained, since a server may repeat the key, and Spark would print it."""
        import openai

        try:
            yield
            return
        except openai.APIConnectionError:
            said = "does not answer. Check that the server runs, and that each machine can reach it."
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            said = (
                f"refuses the key in {KEY}."
                if self._key
                else f"needs a key. Put it in {KEY}, on executors too."
            )
        except openai.APIStatusError as error:
            if getattr(error, "code", "") == "content_filter":
                return
            cause = first_line(error).replace(self._key or "\0", "***")[:300]
            is_busy = error.status_code == 429 or error.status_code >= 500
            said = f"answers with an error: {cause}. {'Run again, or lower --concurrency.' if is_busy else advice}"
        except (openai.OpenAIError, AttributeError, TypeError, ValueError):
            said = f"does not answer as an OpenAI-compatible server does. {advice}"
        raise EntaugError(f"{self._address} {said}") from None
