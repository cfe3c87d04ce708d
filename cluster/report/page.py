"""What all of yarnlab's pages share: the look in assets/base.*, and escaping."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cluster.wording import counted

ASSETS = Path(__file__).with_name("assets")


def render(template: Path, **values: object) -> str:
    """Fills a template, which may extend base.html and include the files beside either."""
    environment = Environment(
        loader=FileSystemLoader([template.parent, ASSETS]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, grouped="{:,}".format, duration=duration)
    return environment.get_template(template.name).render(values)


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 120 else f"{minutes // 60:,} h {minutes % 60} min"
