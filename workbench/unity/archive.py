"""A .unitypackage: a gzipped tar with a folder for each asset, named by its GUID."""

import gzip
import tarfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from workbench.common.files import MEGABYTE

SUFFIX = ".unitypackage"
_INNER_NAME = "archtemp.tar"  # What Unity calls the tar in its own packages.
_MOST_UNPACKED, _MOST_MEMBERS = 32 * MEGABYTE, 10_000
# The tar reader calls itself for each header in a chain of long names.
_DAMAGED = (
    tarfile.TarError,
    zlib.error,
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    RecursionError,
)


class Asset(NamedTuple):
    path: str  # From the project's folder.
    guid: str
    meta: str
    text: str | None  # None for a folder.


def packed(assets: Iterable[Asset]) -> bytes:
    """With no time or owner in it, so that the same assets give the same bytes."""
    data = BytesIO()
    with (
        gzip.GzipFile(_INNER_NAME, "wb", fileobj=data, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w", format=tarfile.USTAR_FORMAT) as tar,
    ):
        for asset in assets:
            folder = tarfile.TarInfo(asset.guid)
            folder.type, folder.mode = tarfile.DIRTYPE, 0o755
            tar.addfile(folder)
            texts = {"asset": asset.text, "asset.meta": asset.meta, "pathname": asset.path}
            for name, text in texts.items():
                if text is not None:
                    member = tarfile.TarInfo(f"{asset.guid}/{name}")
                    member.size = len(text.encode())
                    tar.addfile(member, BytesIO(text.encode()))
    return data.getvalue()


def texts_in(package: bytes) -> dict[str, str]:
    """Each asset by its path. Of a damaged or huge package, only those that come first."""
    found = {}
    with suppress(*_DAMAGED):
        unzipped = gzip.GzipFile(fileobj=BytesIO(package)).read(_MOST_UNPACKED)
        with tarfile.open(fileobj=BytesIO(unzipped), mode="r:") as tar:
            for member in islice(tar, _MOST_MEMBERS):
                if member.isfile() and not member.issparse() and (file := tar.extractfile(member)):
                    found[member.name] = file.read().decode(errors="replace")
    return {
        path.partition("\n")[0]: found[asset]
        for name, path in found.items()
        if name.endswith("/pathname") and (asset := name.replace("/pathname", "/asset")) in found
    }
