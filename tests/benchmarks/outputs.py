"""Checks outputs against what the input's generator says they must be."""

import gzip
import operator
import zlib
from typing import NamedTuple


class Digest(NamedTuple):
    """Of a collection of lines, in any order: engines partition keys differently."""

    lines: int = 0
    checksum: int = 0

    def plus(self, lines):
        return Digest(self.lines + len(lines), self.checksum + sum(map(zlib.crc32, lines)))


def batches(path):
    """A file's lines, some at a time. The tab that Hadoop puts before an empty value is dropped."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        while block := file.read(1 << 22) + file.readline():
            yield block.replace(b"\t\n", b"\n").splitlines()


def holds(expected, pattern="out/**/part-*", key=None):
    """Makes a check that a run's part files are each in order, and hold the expected lines."""

    def check(cwd):
        digest = Digest()
        for path in cwd.glob(pattern):
            last = []
            for lines in batches(path):
                digest = digest.plus(lines)
                keys = last + (list(map(key, lines)) if key else lines)
                if not all(map(operator.le, keys, keys[1:], strict=False)):
                    raise RuntimeError(f"{path} is out of order")
                last = keys[-1:]
        if digest != expected:
            raise RuntimeError(f"wrong output in {cwd}: {digest}, not {expected}")

    return check


def counted(counts):
    """The digest of a word count, from pairs of word and count."""
    return Digest().plus([b"%s\t%d" % (word, count) for word, count in counts if count])
