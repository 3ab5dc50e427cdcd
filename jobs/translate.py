"""`spark-submit jobs/translate.py` takes the flags of `entaug translate`, and translates on the executors."""

import sys

from entaug.jobs.cli import main

if __name__ == "__main__":
    main(["translate", "--spark=true", *sys.argv[1:]])
