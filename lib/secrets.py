"""Passwords, tokens and signatures inside addresses, which nothing that is written or printed may show."""

import re
from typing import Any

_USER = re.compile(r"(?<=://)[^/\s:@]*:(?!\d+/)[^\s@]*@|(?<=http://)[^/\s@]+@|(?<=https://)[^/\s@]+@")
_PARAMETERS = re.compile(r"(://[^\s?;]*)[?;][\w.-]+=(?:\S*[^\s:,.)'\"])?")


def without_secrets(value: Any) -> Any:
    """A text, or JSON with texts anywhere in it. An address loses its user, and all its parameters."""
    if isinstance(value, str):
        return _PARAMETERS.sub(r"\1", _USER.sub("", value)) if "://" in value else value
    if isinstance(value, dict):
        return {without_secrets(key): without_secrets(one) for key, one in value.items()}
    return list(map(without_secrets, value)) if isinstance(value, list | tuple) else value
