"""The shape of the code: which way imports run, and what the tables point at."""

import ast
import graphlib
import pkgutil
from collections import Counter

import pytest

from entaug.jobs.cli.commands import COMMANDS
from entaug.lib.models.aligners import ALIGNERS
from entaug.lib.models.scorers import SCORERS
from entaug.lib.models.taggers import TAGGERS
from entaug.lib.storage.revision import SourceTree
from tests.conftest import ROOT

MAY_IMPORT = {
    "conf": {"conf"},
    "lib": {"lib"},
    "udfs": {"udfs", "lib"},
    "jobs": {"jobs", "udfs", "lib", "conf"},
}
TREES = {
    file.relative_to(ROOT).with_suffix("").as_posix().removesuffix("/__init__"): ast.parse(file.read_bytes())
    for folder in MAY_IMPORT
    for file in (ROOT / folder).rglob("*.py")
}


def imported(tree):
    """Every dotted name, from inside functions too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def module_of(name):
    path = name.removeprefix("entaug.").replace(".", "/")
    return next(
        one for one in (path, path.rpartition("/")[0], f"jobs/public/{path.split('/')[0]}") if one in TREES
    )


IMPORTS = {
    module: {module_of(name) for name in imported(tree) if name.startswith("entaug.")}
    for module, tree in TREES.items()
}


def test_each_layer_imports_only_those_below_it():
    wrong = [
        (module, other)
        for module, others in IMPORTS.items()
        for other in others
        if other.split("/")[0] not in MAY_IMPORT[module.split("/")[0]]
    ]
    assert not wrong


def test_lib_and_conf_need_no_spark():
    users = {module for module, tree in TREES.items() if any(n.startswith("pyspark") for n in imported(tree))}
    assert {module.split("/")[0] for module in users} == {"jobs", "udfs"}


@pytest.mark.parametrize("depth", [2, 3, 9])
def test_neither_folders_nor_files_import_each_other_in_a_circle(depth):
    def folder(module):
        return "/".join(module.split("/")[:depth])

    graph = {folder(module): set() for module in IMPORTS}
    for module, others in IMPORTS.items():
        graph[folder(module)] |= set(map(folder, others)) - {folder(module)}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)


def test_the_top_of_jobs_holds_only_what_spark_submit_runs():
    files = [file for file in (ROOT / "jobs").glob("*.py") if file.stem != "__init__"]
    assert {"augment", "find", "score", "holdout", "coref_corpus"} <= {file.stem for file in files}
    assert all('if __name__ == "__main__":' in file.read_text() for file in files)


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert not [name for name, count in names.items() if count > 1 and name[0] != "_"]


LOADERS = [kind.loader for table in (SCORERS, TAGGERS, ALIGNERS) for kind in table.values()]


def test_every_row_of_a_table_names_a_function():
    for name in [*LOADERS, *(f"entaug.jobs.{command.function}" for command in COMMANDS.values())]:
        assert callable(pkgutil.resolve_name(name))


def reached_from(*modules):
    reached, pending = set(), list(modules)
    while pending:
        reached.add(module := pending.pop())
        pending += IMPORTS[module] - reached
    return reached


def test_a_revision_covers_all_that_a_module_imports_or_loads():
    def dotted(module):
        return f"entaug.{module.replace('/', '.')}"

    tree = SourceTree({name: ROOT / name for name in MAY_IMPORT})
    loaded = {module_of(loader.partition(":")[0]) for loader in LOADERS}
    for module, others in [*IMPORTS.items(), ("udfs/models", loaded)]:
        if not module.startswith("jobs/public"):
            assert set(map(dotted, others)) <= tree.reached_from([dotted(module)]), module


@pytest.mark.parametrize(
    ("start", "never"),
    [
        (
            "jobs/augment",
            ("lib/coref", "lib/documents", "lib/evaluation", "lib/experiments", "lib/finetuning"),
        ),
        ("jobs/finetuning/command", ("lib/experiments", "jobs/experiments", "lib/coref")),
        ("jobs/translating/translator", ("lib/finetuning", "udfs/", "lib/mining")),
        ("jobs/evaluation/evaluate", ("lib/finetuning", "lib/experiments", "udfs/")),
        ("jobs/experiments/experiment", ("lib/finetuning",)),
        ("jobs/coref/repair", ("lib/finetuning", "jobs/experiments")),
    ],
)
def test_each_part_stands_alone(start, never):
    assert not [module for module in reached_from(start) if module.startswith(never)]
