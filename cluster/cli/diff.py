"""`yarnlab diff`."""

from cluster.cli import options


def diff(first: options.RunPath, second: options.RunPath) -> None:
    """Show where two runs first part, and how their outcomes, attempts and durations differ."""
    from cluster.cli.logs import reading
    from cluster.cli.pages import show_page
    from cluster.history import diff

    with reading(first) as a, reading(second) as b:
        show_page(diff.diff(a, b))
