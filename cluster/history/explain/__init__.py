"""Why things happened, in plain sentences, from the log alone. See docs/replay.md."""

from cluster.history.explain.explainer import Explainer
from cluster.history.explain.explanation import Explanation, Section, Sentence
from cluster.history.explain.subjects import UnknownId

__all__ = ["Explainer", "Explanation", "Section", "Sentence", "UnknownId"]
