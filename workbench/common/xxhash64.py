"""xxHash64 with seed 0, by which Unity numbers the objects inside an imported file."""

from struct import iter_unpack

_P1, _P2, _P3 = 0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9
_P4, _P5 = 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5
_MASK = (1 << 64) - 1


def _rotated(value: int, bits: int) -> int:
    value &= _MASK
    return (value << bits | value >> 64 - bits) & _MASK


def _round(total: int, word: int) -> int:
    return _rotated(total + word * _P2, 31) * _P1 & _MASK


def xxhash64(data: bytes) -> int:
    """As a signed number."""
    stripes, words, halves = (len(data) // size * size for size in (32, 8, 4))
    total = _P5
    if stripes:
        lanes = [_P1 + _P2, _P2, 0, -_P1]
        for stripe in iter_unpack("<4Q", data[:stripes]):
            lanes = list(map(_round, lanes, stripe))
        total = sum(map(_rotated, lanes, (1, 7, 12, 18)))
        for lane in lanes:
            total = (total ^ _round(0, lane)) * _P1 + _P4
    total += len(data)
    for (word,) in iter_unpack("<Q", data[stripes:words]):
        total = _rotated(total ^ _round(0, word), 27) * _P1 + _P4
    for (half,) in iter_unpack("<I", data[words:halves]):
        total = _rotated(total ^ half * _P1, 23) * _P2 + _P3
    for byte in data[halves:]:
        total = _rotated(total ^ byte * _P5, 11) * _P1
    for shift, prime in ((33, _P2), (29, _P3), (32, 1)):
        total &= _MASK
        total = (total ^ total >> shift) * prime
    return total - (total >> 63 << 64)
