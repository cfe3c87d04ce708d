"""What can be refused before a job runs. Imports no Arrow, and runs none of the job's code."""

import ast
import warnings
from pathlib import Path

from actors.mapreduce.execution import commands, scripts, twins
from actors.mapreduce.execution.contract import Program, PythonProgram, StreamingProgram
from actors.runtime.configuration import Configuration


def check(program: Program, conf: Configuration) -> None:
    """Raises ValueError, with a message for the user, if the job cannot run here."""
    twins.read(conf)
    if isinstance(program, PythonProgram):
        _check_python(program)
    else:
        _check_streaming(program)


def _check_streaming(program: StreamingProgram) -> None:
    stages = {"mapper": program.mapper, "combiner": program.combiner, "reducer": program.reducer}
    for role, command in stages.items():
        if (
            command is not None
            and not twins.of_stage(role, command)
            and not commands.split(command)
        ):
            raise ValueError(f"The {role} is an empty command")


def _check_python(program: PythonProgram) -> None:
    try:
        source = Path(program.path).read_bytes()
        if scripts.is_utf16(source):
            raise ValueError(f"{program.name} {scripts.SAVED_AS_UTF16}")
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source, program.name)
    except OSError as error:
        raise ValueError(f"{program.name}: {error.strerror}") from None
    except SyntaxError as error:
        raise ValueError(f"{program.name}, line {error.lineno or 1}: {error.msg}") from None
