"""Stable hashes. Every key and every random draw derives from these, never from a partition."""

import json

import xxhash

_POSITIVE = (1 << 63) - 1


def hash64(text: str, seed: int = 0) -> int:
    """A hash that fits Spark's signed long."""
    return xxhash.xxh3_64_intdigest(text.encode(), seed) & _POSITIVE


def pair_hash(source: str, target: str) -> int:
    return hash64(f"{source}\n{target}")


def digest(data: bytes | memoryview) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def fingerprint(*parts: object) -> str:
    """A name for whatever is made from these JSON values."""
    return digest(json.dumps(parts, sort_keys=True).encode())
