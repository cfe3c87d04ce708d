"""Makes a schedule smaller, one change at a time, for as long as it fails in the same way."""

from collections.abc import Callable, Iterator, Sequence

from cluster.experiments.exploring.faults import LENGTHS, FaultData, Schedule

type FirstThatFails = Callable[[Sequence[Schedule]], Schedule | None]

_TRIGGER = ("at", "when", "nth", "times", "delay", "chance")
_OPTIONAL = (*_TRIGGER[2:], "signal", "only", "one_way", "probability", "from", "to")
_PLAINEST = ({"crash": "$attempt"}, {"crash": "am"})


def shrink(schedule: Schedule, first_that_fails: FirstThatFails, *, must_heal: bool) -> Schedule:
    """With `must_heal`, no fault is made to last for ever, which would stall any job."""
    tried = {repr(schedule)}
    while True:
        fresh = {repr(each): each for each in _smaller(schedule, must_heal)}
        candidates = [each for key, each in fresh.items() if key not in tried]
        better = first_that_fails(candidates)
        if better is None:
            return schedule
        tried.update(map(repr, candidates[: candidates.index(better) + 1]))
        schedule = better


def _smaller(schedule: Schedule, must_heal: bool) -> Iterator[Schedule]:
    """The boldest first."""
    places = range(len(schedule))
    fewer: list[Schedule] = [(fault,) for fault in reversed(schedule)] if len(schedule) > 2 else []
    fewer += [schedule[:place] + schedule[place + 1 :] for place in places]
    yield from fewer
    # Without the faults before it, a step may not come as often.
    yield from (tuple(_without(fault, "nth") for fault in each) for each in fewer)
    for place in places:
        for fault in _simpler(schedule[place], must_heal):
            yield (*schedule[:place], fault, *schedule[place + 1 :])


def _simpler(fault: FaultData, must_heal: bool) -> Iterator[FaultData]:
    trigger = {key: fault[key] for key in _TRIGGER if key in fault}
    for plain in _PLAINEST:
        if plain.items() <= fault.items():
            break
        yield trigger | plain
    yield from (_without(fault, key) for key in _OPTIONAL if key in fault)
    if not must_heal:
        yield from (_without(fault, key) for key in ("for", "until") if key in fault)
    if fault.get("for") in (lengths := list(LENGTHS)):
        yield from (fault | {"for": each} for each in lengths[: lengths.index(fault["for"])])
    if (nth := int(fault.get("nth", 1))) > 2:
        yield from (fault | {"nth": each} for each in (2, (nth + 2) // 2, nth - 1))
    if isinstance(when := fault.get("when"), dict):
        yield from (fault | {"when": _without(when, key)} for key in when if key != "event")


def _without(data: FaultData, key: str) -> FaultData:
    return {name: value for name, value in data.items() if name != key}
