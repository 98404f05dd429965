import struct
import zlib

import numpy as np
from numpy.typing import NDArray


def _chunk(body: bytes) -> bytes:
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def encode_png(rgba: NDArray[np.uint8]) -> bytes:
    height, width, _ = rgba.shape
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    rows = np.pad(rgba.reshape(height, -1), ((0, 0), (1, 0)))  # each opens with "no filter"
    bodies = [b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes()), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(_chunk, bodies))
