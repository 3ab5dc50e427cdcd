"""The time that one document takes, by its length, with nothing cached: NTREX's first lines as one document.

python -m benchmarks.coref_speed DATA WORK
"""

import sys
import time
from pathlib import Path

from benchmarks.coref import drafts
from benchmarks.coref_data import documents
from entaug.lib.coref.analysis.loading import Models
from entaug.lib.coref.repair.document import Draft, Method, repair

LENGTHS = (25, 100, 400)

if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:3])
    articles = drafts(documents(data, "ntrex"), work / "ntrex.4.nbest")
    source, nbest = [one for d in articles for one in d.source], [one for d in articles for one in d.nbest]
    analyser = Models.find("bert", "builtin").load()
    for length in LENGTHS:
        draft, start = Draft("", source[:length], nbest[:length], range(length)), time.process_time()
        next(repair([draft], analyser, Method("both")))
        seconds, words = time.process_time() - start, sum(len(text.split()) for text in draft.source)
        print(f"{length} sentences: {seconds:.1f} core-seconds, {1000 * seconds / words:.1f} ms a word")
