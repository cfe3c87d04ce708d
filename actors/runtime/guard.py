"""The one limit in real time. It stands apart, so that `--help` can show it at no cost."""

GUARD_SECONDS = 600.0
"""How long real work may show no progress before it is killed, by default."""
