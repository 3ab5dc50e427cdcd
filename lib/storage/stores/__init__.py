"""The places that files can lie in. Each store's file makes up for the ways of its own client."""

import pkgutil
from functools import cache

import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line, need_extra
from entaug.lib.storage.stores.store import Store

# By a URL's scheme. Named as text, so that a client is imported only where it is used.
STORES = {
    "": "disk:local",
    "abfss": "blobs:Container",
    "gs": "buckets:gcs",
    "hdfs": "hdfs:Hdfs",
    "s3": "buckets:s3",
    "viewfs": "hdfs:Hdfs",
}
_ANY_OTHER = "disk:by_url"


@cache
def store_at(root: str) -> Store:
    """`root` is a URL without its path, or empty for this machine."""
    opener = STORES.get(root.partition(":")[0], _ANY_OTHER)
    if opener.startswith("blobs"):
        need_extra("azure")
    try:
        store: Store = pkgutil.resolve_name(f"entaug.lib.storage.stores.{opener}")(root)
    except (pa.ArrowException, OSError, ValueError, ImportError) as error:
        raise EntaugError(f"Cannot open {root}: {first_line(error)}") from error
    return store
