"""`yarnlab explain`."""

from typing import Annotated

import typer

from cluster.cli import options
lazy from cluster.cli.logs import reading
lazy from cluster.cli.pages import show_page
lazy from cluster.history.explain import Explainer


def explain(
    run: options.RunPath,
    subject: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]",
            help="A job, a task (m_000003), an attempt (m_000003_0), an AM (am1) or a node. "
            "JOB/ID and Hadoop's full ids work too.",
        ),
    ] = None,
) -> None:
    """Say why something happened; with no ID, why the job ended as it did and where time went."""
    with reading(run) as log:
        show_page(Explainer(log).explain(subject))
