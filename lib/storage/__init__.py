"""Files, cached stages and output versions, on a disk or any other store."""
