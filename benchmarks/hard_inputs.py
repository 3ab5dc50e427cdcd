"""CPU time and peak memory on inputs at the limits, each at one size and at four times that size.

    python benchmarks/hard_inputs.py [CASE ...]

Each measure has a process of its own, so that its peak is its own. Imports and set-up are not timed.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.evaluation.evaluate import evaluate
from entaug.lib.corpus.chunks import index_piece
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.readers import read_table
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method.scan import Scanner
from entaug.lib.storage.location import Location


def mentions(folder, size):
    languages = language("en"), language("fr")
    scanner = Scanner(MentionFinder([("China", "Chine")], *languages), 3)
    scanner.scan([(0, "China", "Chine")])
    return lambda: scanner.scan([(0, "China " * size, "Chine " * size)])


def _scoring(folder, reference, output):
    files = {"reference": reference, "hypothesis": output, "dictionary": "Chine\tChina"}
    for name, text in files.items():
        (folder / name).write_text(f"{text}\n")
    settings = EvaluateSettings.read({name: folder / name for name in files} | {"target_lang": "en"})
    return lambda: evaluate(settings)


def entities(folder, size):
    return _scoring(folder, "China and " * size, "China or " * size)


def punctuation(folder, size):
    return _scoring(folder, "China" + ",." * (size // 2), "China" + ".!" * (size // 2))


def returns(folder, size):
    (folder / "text").write_bytes(b"a" + b"\r" * size + b"b\n")
    return lambda: index_piece(Location.of(folder / "text"), 0)


def tmx(folder, size):
    side = (
        '<tuv xml:lang="{}"><seg>Sentence {} of a memory, about as long as most that are in one.</seg></tuv>'
    )
    with (folder / "a.tmx").open("w") as file:
        file.write("<tmx><body>\n")
        file.writelines(f"<tu>{side.format('en', n)}{side.format('de', n)}</tu>\n" for n in range(size))
        file.write("</body></tmx>")
    return lambda: sum(
        map(len, read_table(Location.of(folder / "a.tmx"), Encoding(), Columns.usual("en", "de")))
    )


CASES = {mentions: 400, entities: 490, punctuation: 4990, returns: 250_000, tmx: 250_000}


def measure(name, size):
    with tempfile.TemporaryDirectory() as folder:
        work = globals()[name](Path(folder), size)
        start = time.process_time()
        work()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"{name:12} {size:>10,} {time.process_time() - start:7.2f} s {peak:6} MB")


if __name__ == "__main__":
    if len(sys.argv) == 3 and sys.argv[2].isdigit():
        measure(sys.argv[1], int(sys.argv[2]))
    else:
        for case, size in CASES.items():
            for times in (1, 4) if case.__name__ in sys.argv or len(sys.argv) == 1 else ():
                subprocess.run([sys.executable, __file__, case.__name__, str(size * times)], check=True)
