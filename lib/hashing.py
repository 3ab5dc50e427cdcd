"""Stable hashes. Every key and every random draw derives from these, never from a partition."""

import json

import numpy as np
import xxhash
from numpy.typing import NDArray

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


def mix(values: NDArray[np.int64], seed: int) -> NDArray[np.uint64]:
    """SplitMix64's finalizer: a fresh, evenly spread hash of each value."""
    x = values.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def uniform(values: NDArray[np.int64], seed: int) -> NDArray[np.float64]:
    """A draw from 0 to 1 for each value."""
    return (mix(values, seed) >> np.uint64(11)) / 2.0**53
