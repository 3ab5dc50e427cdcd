import json

import pytest

from entaug.jobs.cli import main


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        file = tmp_path / name
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return file

    return write


@pytest.fixture
def entaug(capsys):
    """Runs a command. Returns what it printed, read as JSON if it was asked for."""

    def run(*arguments):
        main([*map(str, arguments)])
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail. Returns its one line."""

    def run(*arguments):
        with pytest.raises(SystemExit, match="1"):
            main([*map(str, arguments)])
        printed = capsys.readouterr()
        assert not printed.out
        return printed.err.splitlines()[-1]

    return run
