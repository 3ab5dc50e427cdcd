import polib
import pytest

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.common.units import units_left_out
from entaug.lib.formats.readers import read_table
from entaug.lib.storage.location import Location

CATALOG = r"""
msgid ""
msgstr "Language: ru_RU\nContent-Type: text/plain; charset=KOI8-R\n"
"Plural-Forms: nplurals=3; plural=(n%10==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);\n"

msgid "a gate"
msgid_plural "%d gates"
msgstr[0] "ворота"
msgstr[1] "%d ворота"
msgstr[2] "%d ворот"

msgctxt "menu"
msgid "Open"
msgstr "Открыть"

msgid "female^Mage"
msgstr "Волшебница"

msgid "Press Ctrl^C"
msgstr "Нажмите Ctrl+C"

#, fuzzy
msgid "Close"
msgstr "Открыть"

msgid "Quit"
msgstr ""

#~ msgid "Old"
#~ msgstr "Старый"
"""
PAIRS = {
    ("a gate", "ворота"),
    ("%d gates", "%d ворот"),
    ("Open", "Открыть"),
    ("Mage", "Волшебница"),
    ("Press Ctrl^C", "Нажмите Ctrl+C"),
}


def read(file, *langs):
    (table,) = read_table(Location.of(file), Encoding(), Columns.usual(*langs))
    return {tuple(row.values()) for row in table.to_pylist()}, units_left_out(table)


def test_a_catalog_gives_its_finished_messages_in_either_direction(tmp_path):
    (file := tmp_path / "ru.po").write_bytes(CATALOG.encode("koi8-r"))
    polib.pofile(str(file)).save_as_mofile(str(tmp_path / "ru.mo"))
    assert read(file, "en", "ru") == (PAIRS, 2)
    assert read(tmp_path / "ru.mo", "en", "ru") == (PAIRS, 0)
    assert read(file, "ru", "en") == ({pair[::-1] for pair in PAIRS}, 2)
    assert read(file, "en", "de") == (set(), 7)


@pytest.mark.parametrize("name", ["bad.po", "bad.mo"])
def test_a_damaged_catalog_is_named(write, name):
    with pytest.raises(EntaugError, match=f"{name} cannot be read as a gettext catalog"):
        read(write(name, 'msgid "a"', "what is this"), "en", "ru")
