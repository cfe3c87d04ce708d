import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

POLICY = Path("/sys/kernel/mm/transparent_hugepage/enabled")
KERNEL = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))

PROGRAM = """
from cluster.runner.huge_pages import move_to_huge_pages
numbers = list(range(1_000_000))
move_to_huge_pages()
assert sum(numbers) == 999_999 * 500_000
print(open("/proc/self/smaps_rollup").read())
"""


@pytest.mark.skipif(
    not POLICY.exists() or "[never]" in POLICY.read_text() or KERNEL < (6, 1),
    reason="needs Linux 6.1 with huge pages",
)
def test_pythons_objects_move_unharmed():
    report = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True)
    assert int(re.search(r"AnonHugePages: +(\d+) kB", report)[1]) > 16_000
