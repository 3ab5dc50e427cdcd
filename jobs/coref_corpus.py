"""`spark-submit jobs/coref_corpus.py` takes the flags of `entaug coref repair --input`."""

import sys

from entaug.jobs.cli import main

if __name__ == "__main__":
    main(["coref", "repair", *sys.argv[1:]])
