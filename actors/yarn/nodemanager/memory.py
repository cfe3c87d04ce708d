"""The memory limit of a container."""

from actors.runtime.units import GB, MB
from actors.yarn.records import Container, container_name


def over_limit(container: Container, used: int) -> bool:
    return used > _limit(container)


def offence(container: Container, used: int, *, is_new: bool) -> str | None:
    """Why to kill it now. A process that is new to the monitor may use twice its limit."""
    limit = _limit(container)
    if used <= (2 * limit if is_new else limit):
        return None
    return (
        f"Container [containerID={container_name(container.id)}] is running "
        f"{used - limit}B beyond the 'PHYSICAL' memory limit. Current usage: "
        f"{_size(used)} of {_size(limit)} physical memory used. Killing container."
    )


def _limit(container: Container) -> int:
    return container.resource.memory_mb * MB


def _size(size: int) -> str:
    unit, name = (GB, "GB") if size >= GB else (MB, "MB")
    return f"{size / unit:.1f} {name}" if size % unit else f"{size // unit} {name}"
