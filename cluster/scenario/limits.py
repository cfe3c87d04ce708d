"""How much a scenario may ask for. Each limit is well above real use."""

from actors.runtime.units import MB, MINUTE

FILE_BYTES = 16 * MB
NESTING = 32
VALUES = 2_000_000
ALIASED_VALUES = 200_000
NAME_LENGTH = 100
PATH_LENGTH = 4096
EXPANDED_LENGTH = MB
REPEATED_TEXT = 128 * MB
"""What all aliases may add to a scenario, and again what all `${...}` may."""
NODES = 50_000
JOBS = 10_000
TASKS = 1_000_000
INPUT_FILES = 200_000
GLOB_ALTERNATIVES = 1_000
FAULTS = 10_000
VIRTUAL_TIME = 30 * 24 * 60 * MINUTE
