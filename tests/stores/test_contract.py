"""What a store must do for a nightly job to be safe on it. Each test runs on each store, without Spark."""

import gc
import itertools
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pyarrow as pa
import pytest
from azure.storage.blob import ContainerClient

from entaug.lib.errors import EntaugError
from entaug.lib.hashing import digest
from entaug.lib.storage.cache import Cache
from entaug.lib.storage.leases import lease
from entaug.lib.storage.location import Location
from entaug.lib.storage.pruning import discard_if_unfinished, prune
from entaug.lib.storage.stores import store_at
from entaug.lib.storage.upgrades import entities_used, upgraded_manifest
from entaug.lib.storage.versions import (
    CONTENTS,
    ENTITIES,
    ENTITIES_USED,
    MANIFEST,
    Output,
    unique_name,
)
from tests.stores.conftest import ROOTS, new_folder

LARGE = os.urandom(17 << 20)  # More than one part of an upload, on every store.


def night(place, text, keep=1, before_the_switch=lambda: None):
    """The main job's steps on a store, with one stage and one shard. Returns whether it computed the stage."""
    output, name, cache, computed = Output(place), unique_name(), Cache(place / "cache"), []
    key = digest(text.encode())
    with lease(place, name):
        stage = cache.table("swaps", key, lambda: (pa.table({"text": [text]}), computed.append(key)))
        shard, version = place / "shards" / f"{key}.txt", output.version(name)
        try:
            uses = [shard.relative_to(place), *(f"cache/{path}" for path in cache.used)]
            output.begin(name, [ENTITIES, ENTITIES_USED], uses)
            for file in (shard, version / ENTITIES_USED, version / ENTITIES):
                file.write(stage.read()["text"][0].as_py().encode())
            before_the_switch()
            manifest = {"format_version": 1, "entaug": "test", "version": name, "path": f"versions/{name}"}
            manifest |= {"settings": {"factors": "both"}, "counts": {}, "files": {uses[0]: len(text)}}
            output.publish(upgraded_manifest(manifest))
        finally:
            discard_if_unfinished(output, name)
        prune(output, keep, name)
    return bool(computed)


def published(place):
    """What a reader gets who follows the manifest."""
    manifest = json.loads((place / MANIFEST).read())
    (shard,) = manifest["files"]
    text = (place / shard).read()
    assert text == (place / manifest["path"] / ENTITIES).read()
    return text.decode()


def kinds(place):
    """How many versions, shards, cached files and leases there are."""
    paths = [file.relative_to(place).split("/") for file in place.files()]
    return [len({path[1] for path in paths if path[0] == "versions"})] + [
        sum(path[0] == name for path in paths) for name in ("shards", "cache", "runs")
    ]


def test_files_read_back_whole_in_ranges_and_as_tables(place):
    (place / "名 字").write(b"0123456789")
    (place / "empty").write(b"")
    (place / "table").write_table(table := pa.table({"a": [1, 2]}))
    assert [(place / "名 字").read(), (place / "名 字").read(3, 4)] == [b"0123456789", b"3456"]
    assert (place / "名 字").read(8, 100) == b"89"
    assert (place / "empty").read() == b""
    assert (place / "table").read_table() == table
    with pytest.raises(EntaugError, match=r"Cannot read .*missing"):
        (place / "missing").read()


def test_folders_and_globs_reach_into_subfolders(place):
    for path in ("2024/01/a.zh", "2024/b.zh", "2024/b.en", "2024-old/c.zh", "2024/_SUCCESS", "d.zh"):
        (place / path).write(b"x")

    def expanded(pattern):
        return [file.relative_to(place) for file in (place / pattern).expand()]

    assert [child.name for child in place.listing()] == ["2024", "2024-old", "d.zh"]
    assert expanded("2024") == ["2024/01/a.zh", "2024/b.en", "2024/b.zh"]
    assert expanded("*/*.zh") == ["2024/b.zh", "2024-old/c.zh"]
    assert (place / "2024").exists()
    assert not (place / "202").exists()
    assert not (place / "202").listing()


def test_deleting_twice_is_no_fault_and_a_full_folder_stays(place):
    for name in ("a", "b"):
        (place / name).write(b"x")
    (place / "a").delete()
    (place / "a").delete()
    place.delete_if_empty()
    assert list(place.files()) == [place / "b"]


def test_a_writer_that_fails_leaves_what_was_there(place):
    (place / "old").write(b"whole")
    for name in ("old", "new"):
        with suppress(KeyboardInterrupt), (place / name).create() as stream:
            stream.write(b"half")
            raise KeyboardInterrupt
    del stream
    gc.collect()
    assert {file.name: file.read() for file in place.files()} == {"old": b"whole"}


KILLED_WRITER = """
import os, sys
from entaug.lib.storage.location import Location

with Location.of(sys.argv[1] + "/new").create() as new, Location.of(sys.argv[1] + "/old").create() as old:
    new.write(b"half")
    old.write(bytes(17 << 20))
    os.kill(os.getpid(), 9)
"""


def test_a_writer_that_is_killed_leaves_what_was_there(place):
    (place / "old").write(b"whole")
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, str(place)]).returncode == -signal.SIGKILL
    assert [file.read() for file in place.expand()] == [b"whole"]


def test_a_task_that_runs_twice_never_takes_away_the_finished_file(place):
    file = place / "train.zh"
    with file.create() as slow:
        slow.write(LARGE[:-10])
        file.write(LARGE)
        slow.write(LARGE[-10:])
        assert file.has_size(len(LARGE))
    assert file.digest() == digest(LARGE)
    assert list(place.files()) == [file]


def test_a_reader_goes_on_when_a_rival_writes_the_same_file(place):
    file, data = place / "stage.parquet", LARGE[: 1 << 20]
    file.write(data)
    with file.open() as stream:
        start = stream.read(10)
        file.write(data)
        assert start + stream.read() == data


def test_an_azure_reader_never_joins_two_different_files(stores):
    file = new_folder("azure") / "train.zh"
    file.write(LARGE[: 1 << 20])
    with file.open() as stream:
        stream.read(10)
        file.write(LARGE[1 : 1 + (1 << 20)])
        with pytest.raises(OSError, match="ConditionNotMet"):
            stream.read()


def test_a_refresh_reuses_the_cache_and_pruning_keeps_just_the_last_versions(place):
    assert night(place, "monday")
    assert not night(place, "monday")
    assert (published(place), kinds(place)) == ("monday", [1, 1, 2, 0])
    for text in ("tuesday", "wednesday"):
        night(place, text, keep=2)
    assert (published(place), kinds(place)) == ("wednesday", [2, 2, 4, 0])
    assert len((place / "versions").listing()) == 2
    assert all((place / path).has_size(size) for path, size in Output(place).current()["files"].items())


class Killed(BaseException):
    pass


@contextmanager
def killed_at(step, place):
    """Dies before that change to the store, or in the middle of that write. The dead clean up nothing."""
    store, steps = store_at(place.root), itertools.count()
    create, delete = store.create, store.delete

    def live_or_die():
        if next(steps) >= step:
            raise Killed

    @contextmanager
    def dying_create(path):
        with create(path) as stream:
            yield stream
            live_or_die()

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(store, "create", dying_create)
        patch.setattr(store, "delete", lambda path: live_or_die() or delete(path))
        yield


def test_a_kill_at_any_step_leaves_a_whole_version_and_the_next_run_clears_up(place):
    night(place, last := "first")
    for step in itertools.count():
        ended = False
        with killed_at(step, place):
            ended = night(place, f"night {step}")
        assert published(place) in (last, f"night {step}")
        last = published(place)
        for file in (place / "runs").files():  # This process lives on, so its leases would not lapse.
            file.delete()
        if ended:
            break
    assert step > 12
    assert (published(place), kinds(place)) == (f"night {step}", [1, 1, 2, 0])


def test_a_failed_run_leaves_no_version_and_does_not_stop_the_next(place):
    night(place, "first")
    with pytest.raises(ZeroDivisionError):
        night(place, "second", before_the_switch=lambda: 1 / 0)
    assert (published(place), kinds(place)[0]) == ("first", 1)
    assert not night(place, "second")
    assert published(place) == "second"


def test_a_run_that_ends_first_prunes_nothing_of_the_other(place):
    night(place, "slow", before_the_switch=lambda: night(place, "quick"))
    assert (published(place), kinds(place)) == ("slow", [1, 1, 2, 0])


def test_two_runs_at_once(place):
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(night, [place] * 2, ["same"] * 2))
    assert published(place) == "same"


def test_a_cut_cache_file_or_marker_is_computed_again(place):
    night(place, "text")
    for file in (place / "cache").files():
        file.write(file.read()[:20])
        assert night(place, "text")
    assert published(place) == "text"


def test_a_lost_or_cut_manifest_is_restored_from_its_version(place):
    night(place, "text")
    output, file = Output(place), place / MANIFEST
    whole = file.read()
    for damage in (file.delete, lambda: file.write(b""), lambda: file.write(whole[:50])):
        damage()
        output.finish_switch(output.current())
        assert file.read() == whole
    file.write(b"mine")
    with pytest.raises(EntaugError, match=r"manifest\.json is damaged\. Delete it"):
        output.current()
    assert file.read() == b"mine"


def test_pruning_spares_edited_entities_and_the_users_files(place):
    night(place, "first")
    old = place / Output(place).current()["path"]
    for file in (own := [old / ENTITIES, old / "notes", place / "shards" / "mine.txt"]):
        file.write(b"mine!")
    assert entities_used(old).read() == b"first"
    night(place, "second")
    assert [file.read() for file in own] == [b"mine!"] * 3
    assert list(old.files()) == own[:2]


def test_pruning_trusts_no_listing_that_lacks_the_current_version(tmp_path, monkeypatch):
    place, store = Location.of(tmp_path), store_at("")
    night(place, "first")
    listing = store.listing
    monkeypatch.setattr(
        store, "listing", lambda path, deep: {} if "/versions" in path else listing(path, deep)
    )
    night(place, "second")
    monkeypatch.undo()
    assert (published(place), kinds(place)) == ("second", [2, 2, 4, 0])


def test_nothing_shared_is_pruned_while_a_kept_version_cannot_say_what_it_uses(tmp_path):
    night(place := Location.of(tmp_path), "first")
    (place / Output(place).current()["path"] / CONTENTS).write(b'{"files": [')
    night(place, "second", keep=2)
    assert kinds(place) == [2, 2, 4, 0]


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("s3", "s3a://bitext"),
        ("gcs", "gcs://bitext"),
        ("azure", "abfss://entaug.blob.core.windows.net/bitext"),
        ("azure", "abfs://bitext@entaug.blob.core.windows.net"),
        ("hdfs", "hdfs://127.0.0.1:8020"),
        ("hdfs", "hdfs:"),
    ],
)
def test_each_way_to_write_an_address_leads_to_the_same_file(stores, name, other):
    (file := new_folder(name) / "file").write(b"text")
    assert [one.read() for one in Location.of(other + file.parent.path).expand()] == [b"text"]
    assert file.parent.name in [one.name for one in Location.of(f"{other}/").listing()]


def test_s3_is_known_to_hold_98_gb_in_one_file(stores):
    assert round(new_folder("s3").largest_file / 2**30) == 98


def test_a_data_lakes_folders_are_no_files(stores):
    folder = new_folder("azure")
    client = ContainerClient.from_connection_string(stores["AZURE_STORAGE_CONNECTION_STRING"], "bitext")
    client.upload_blob(f"{folder.name}/sub", b"", metadata={"hdi_isfolder": "true"})
    (folder / "sub/a").write(b"x")
    assert folder.expand() == list(folder.files()) == [folder / "sub/a"]


def test_a_wrong_azure_address_is_one_line(stores):
    with pytest.raises(EntaugError, match="CONTAINER@ACCOUNT"):
        Location.of("abfss://bitext/in").exists()
    with pytest.raises(EntaugError, match="is for the account entaug"):
        Location.of(ROOTS["azure"].replace("entaug", "other")).exists()
    with pytest.raises(EntaugError, match=r"Cannot write .*container does not exist"):
        Location.of(ROOTS["azure"].replace("bitext", "other") + "/file").write(b"")
