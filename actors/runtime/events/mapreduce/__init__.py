"""Events of MapReduce. A list of their names here would only repeat the modules."""

# ruff: noqa: F403
from actors.runtime.events.mapreduce.client import *
from actors.runtime.events.mapreduce.commit import *
from actors.runtime.events.mapreduce.master import *
from actors.runtime.events.mapreduce.shuffle import *
from actors.runtime.events.mapreduce.tasks import *
