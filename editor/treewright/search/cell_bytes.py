"""Turning a million stretches of bytes into a column, without making a string of each.

Stretches are told apart by a 64-bit hash: the odds that two of a million different ones share it are 1 in 40 million.
"""

import numpy as np

from .columns import Column, Numbers

_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Longer stretches are rare, and are compared as strings.
_MOST_HASHED = 256
_FEW = 400


def _decoded(data: bytes, starts: Numbers, stops: Numbers) -> Column:
    spans = zip(starts.tolist(), stops.tolist(), strict=True)
    return Column.of([data[start:stop].decode() for start, stop in spans])


def _hashes(data: bytes, starts: Numbers, sizes: Numbers) -> np.ndarray:
    # The eight bytes from each offset, as one number.
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    hashes = sizes.astype(np.uint64) * _MIXER
    rows = np.arange(len(starts))
    for offset in range(0, _MOST_HASHED, 8):
        places = starts[rows] + offset
        inside = np.minimum(places, len(eights) - 1)
        chunk = eights[inside] >> ((places - inside) * 8).astype(np.uint64)
        mixed = (hashes[rows] ^ (chunk & _LOW_BYTES[np.minimum(sizes[rows] - offset, 8)])) * _MIXER
        mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIXER
        hashes[rows] = mixed ^ (mixed >> np.uint64(29))
        if not len(rows := rows[sizes[rows] > offset + 8]):
            break
    hashes[rows] = rows
    return hashes


def column_of(data: bytes, starts: Numbers, stops: Numbers) -> Column:
    if len(starts) < _FEW or len(data) < 8:
        return _decoded(data, starts, stops)
    hashes = _hashes(data, starts, stops - starts)
    ordered = np.sort(hashes)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    kinds = distinct.searchsorted(hashes)
    examples = np.empty(len(distinct), np.intp)
    examples[kinds] = np.arange(len(kinds))
    return _decoded(data, starts[examples], stops[examples]).at(kinds)
