"""Starts another Python on this same copy of yarnlab."""

import sys
from pathlib import Path

_ROOT = str(Path(__file__).parents[3])
# This copy of yarnlab comes first, and the caller's folders last, where they shadow no library.
_BOOT = """
import sys
root, *folders = {folders!a}
sys.path[:0] = [] if root in sys.path else [root]
sys.path += [folder for folder in folders if folder not in sys.path]
from {module} import main
main(*sys.argv[1:])
"""


def python_command(module: str, *arguments: object) -> list[str]:
    """Calls the module's `main` with the arguments, as text."""
    folders = [str(Path(folder).absolute()) for folder in (_ROOT, *sys.path[1:])]
    boot = _BOOT.format(folders=folders, module=module)
    return [sys.executable, "-P", "-c", boot, *map(str, arguments)]
