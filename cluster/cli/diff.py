"""`yarnlab diff`."""

from cluster.cli import options
lazy from cluster.cli.logs import reading
lazy from cluster.cli.pages import show_page
lazy from cluster.history.diff import diff as compare


def diff(first: options.RunPath, second: options.RunPath) -> None:
    """Show where two runs first part, and how their outcomes, attempts and durations differ."""
    with reading(first) as a, reading(second) as b:
        show_page(compare(a, b))
