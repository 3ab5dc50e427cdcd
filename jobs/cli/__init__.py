"""The `entaug` command."""

import pkgutil
import sys
from collections.abc import Sequence

from entaug.jobs.cli.flags import parse
from entaug.jobs.runtime.failures import plain_errors
from entaug.jobs.runtime.progress import show_progress
from entaug.lib.errors import EntaugError, need_extra
from entaug.lib.secrets import without_secrets


def main(arguments: Sequence[str] | None = None) -> None:
    """Returns on success: a Databricks wheel task fails on any exit, even with 0."""
    try:
        with plain_errors():
            command, settings = parse(arguments)
            if command.needs_spark:
                need_extra("spark")
            show_progress()
            if said := pkgutil.resolve_name(f"entaug.jobs.{command.function}")(settings):
                print(without_secrets(said))
    except EntaugError as error:
        print(f"entaug: {error}", file=sys.stderr)
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        print(
            "entaug: interrupted. What was finished is untouched, and a rerun reuses it.",
            file=sys.stderr,
        )
        raise SystemExit(130) from None
