"""YAML to a typed, checked scenario. docs/scenarios.md describes the language."""

from cluster.scenario.bundled import bundled_scenarios
from cluster.scenario.document import to_yaml
from cluster.scenario.errors import ScenarioError
from cluster.scenario.inputs import InputFile
from cluster.scenario.jobs import Job
from cluster.scenario.language.expectation import EventExpectation, Expectations, JobExpectation
from cluster.scenario.language.fault import FAULT_KINDS, Fault
from cluster.scenario.language.pattern import Pattern
from cluster.scenario.language.spec import Spec
from cluster.scenario.loader import find_scenario, from_data, from_text, load, parse_pattern
from cluster.scenario.matching import Matcher, matches, nearest
from cluster.scenario.scenario import Scenario
from cluster.scenario.targets import Target
from cluster.scenario.topology import Node

__all__ = [
    "FAULT_KINDS",
    "EventExpectation",
    "Expectations",
    "Fault",
    "InputFile",
    "Job",
    "JobExpectation",
    "Matcher",
    "Node",
    "Pattern",
    "Scenario",
    "ScenarioError",
    "Spec",
    "Target",
    "bundled_scenarios",
    "find_scenario",
    "from_data",
    "from_text",
    "load",
    "matches",
    "nearest",
    "parse_pattern",
    "to_yaml",
]
