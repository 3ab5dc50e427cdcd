"""The report's review, by keyboard in Chromium, and what the next version makes of the file that it saves."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import entaug

pytestmark = pytest.mark.download
HOSTILE = '=Fen<img src=x onerror="document.title=1"></script>'
NAMES = {"Greywater": "Grauwasser", "Ashford": "Aschfurt", "Oakham": "Eichheim", "Elmwick": "Ulmwiek"}


def pairs_of(names):
    return [(f"We drive to {source}.", f"Wir fahren nach {target}.") for source, target in names.items()]


@pytest.fixture
def browser(tmp_path):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("Chromium and its driver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    quiet += " disable-component-update disable-sync"
    for flag in [*quiet.split(), *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_decisions_made_by_keyboard_hold_in_later_versions(spark, t5, browser, tmp_path):
    def find(names, **settings):
        entries = [(*name, "LOC") for name in names.items()]
        own = {"model": t5, "source_lang": "en", "target_lang": "de", "output": tmp_path / "out"}
        return entaug.find(spark, pairs_of(names), dictionary=entries, **own, **settings).missed

    def cells(column):
        return [one.text for one in browser.find_elements("css selector", f"#review tbody {column}")]

    first, second, third, fourth = find(NAMES)["source"]
    browser.get((tmp_path / "out/latest/report.html").as_uri())
    assert f"Wir fahren nach {NAMES[first]}." in cells(".sentences")[0]
    assert f"Wir fahren nach {first}." in cells(".sentences")[0]
    assert not browser.find_elements("css selector", "#swaps")
    ActionChains(browser).send_keys("arr", "u", "c", HOSTILE, Keys.ENTER, "s").perform()
    assert cells(".decision") == ["accepted", "rejected", "corrected", ""]
    WebDriverWait(browser, 20).until(lambda _: (tmp_path / "review.tsv").exists())
    assert "\t=Fen" not in (tmp_path / "review.tsv").read_text()
    assert cells(".target")[2] == HOSTILE

    find(NAMES, review=tmp_path / "review.tsv")
    rows = find(NAMES | {"Yewby": "Eibenau"})[["source", "target", "decision"]].values.tolist()
    assert rows[:2] == [["Yewby", "Eibenau", "new"], [fourth, NAMES[fourth], ""]]
    assert sorted(rows[2:]) == sorted([[first, NAMES[first], "accepted"], [third, HOSTILE, "corrected"]])
    assert second not in (tmp_path / "out/latest/entities.tsv").read_text()
    browser.get((tmp_path / "out/latest/report.html").as_uri())
    assert HOSTILE in cells(".target")
    assert browser.title.startswith("entaug")
