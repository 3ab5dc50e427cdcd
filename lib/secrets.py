"""Passwords, tokens and signatures inside addresses, which nothing that is written or printed may show."""

import re
from typing import Any

# A number after the colon is a port, in the schemes that have one.
_USER = re.compile(
    r"(?:(?<=://)[^/\s:@]*:(?!\d+/)[^\s@]*|(?:(?<=s3://)|(?<=s3a://))[^/\s:@]*:[^\s@]*|(?:(?<=http://)|(?<=https://))[^/\s@]+)"
    r"@(?:[^/\s@]*@)*"
)
_VALUE = r"(?:\S*[^\s:,.)'\"])?"
_PARAMETERS = re.compile(
    rf"(://[^\s?;]*)[?;][\w.-]+={_VALUE}|\?(?=\S*(?i:sig|token|key|credential)\w*=){_VALUE}"
)


def without_secrets(value: Any) -> Any:
    """A text, or JSON with texts anywhere in it. An address loses its user, and all its parameters."""
    if isinstance(value, str):
        return _PARAMETERS.sub(r"\1", _USER.sub("", value)) if "://" in value else value
    if isinstance(value, dict):
        return {without_secrets(key): without_secrets(one) for key, one in value.items()}
    return list(map(without_secrets, value)) if isinstance(value, list | tuple) else value
