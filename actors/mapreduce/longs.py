"""Java's 64-bit arithmetic."""


def as_long(number: int) -> int:
    """Wraps round, as a sum of longs does."""
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)
