"""Files, cached stages and output versions, on any file system that Arrow can reach."""
