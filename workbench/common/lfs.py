"""What a clone holds in place of a large file, until Git LFS has fetched that."""

from physics.core.params import InputError

POINTER = "version https://git-lfs"


def refuse_pointer(data: bytes) -> None:
    if data[:1024].decode(errors="replace").lstrip("\ufeff \t\r\n").startswith(POINTER):
        raise InputError("this is a Git LFS pointer, not the file itself; run git lfs pull")
