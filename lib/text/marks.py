"""Marks that stand inside names."""

import re

NAME_DOTS = "·•・‧"  # Between the parts of a foreign name in Chinese or Japanese: 蒂姆·库克.
NAME_DOT = re.compile(f"[{NAME_DOTS}]")
