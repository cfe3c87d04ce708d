"""A sweep's charts. The first varied key runs along the x axis, and the others make the series."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from pathlib import Path
from typing import NamedTuple

from cluster.experiments.sweeping.statistics import LEGEND, Cell
from cluster.report.page import render
from cluster.scenario import Scenario
from cluster.scenario.errors import printable
from cluster.scenario.language.conditions import number
from cluster.wording import counted

ASSETS = Path(__file__).with_name("assets")
TITLES = {
    "duration": "Job time (s)",
    "wasted_container_seconds": "Wasted container time (s)",
    "attempts": "Attempts launched",
    "backups_launched": "Backups launched",
    "backups_won": "Backups won",
}
COLOURS = ("#2f7ed8", "#e07b00", "#1a9e77", "#c2549d", "#8a6fd1", "#a08a1c", "#17a2b8", "#7d8794")
WIDTH, LEFT, RIGHT, TOP, BOTTOM = 720, 64, 700, 58, 330
MOST_DOTS = 100
MOST_LABELS = 12
LEGEND_LINE = 18


class Mark(NamedTuple):
    """One cell, in pixels. An interval with no bound runs to the farthest run, dashed."""

    x: float
    median: float
    low: float
    high: float
    bounded: bool
    tail: float
    dots: list[tuple[float, float, bool]]
    """Each run's x and y, and whether it succeeded."""
    hint: str


class Series(NamedTuple):
    label: str
    colour: str
    marks: list[Mark]


def chart(cells: Sequence[Cell], column: str) -> str:
    """One SVG picture, which stands alone or in a page."""
    key = next(iter(cells[0].values), "")
    labels = list(dict.fromkeys(cell.values.get(key, "") for cell in cells))
    groups: dict[str, list[Cell]] = {}
    for cell in cells:
        rest = (f"{name}={value}" for name, value in cell.values.items() if name != key)
        groups.setdefault(", ".join(rest), []).append(cell)
    ticks = _ticks(max(max(cell.column(column)) for cell in cells))
    slot = (RIGHT - LEFT) / len(labels)
    lane = min(44, 0.7 * slot / len(groups))
    centres = {label: LEFT + slot * (place + 0.5) for place, label in enumerate(labels)}

    def height(value: float) -> float:
        return round(BOTTOM - value / ticks[-1] * (BOTTOM - TOP), 1)

    series = []
    for place, (label, group) in enumerate(groups.items()):
        shift = (place - (len(groups) - 1) / 2) * lane
        marks = [
            _mark(cell, column, centres[cell.values.get(key, "")] + shift, lane, height)
            for cell in group
        ]
        series.append(Series(_clip(label, 100), COLOURS[place % len(COLOURS)], marks))
    shown = labels[:: ceil(len(labels) / MOST_LABELS)]
    room = (RIGHT - LEFT) // len(shown) // 7
    return render(
        ASSETS / "chart.svg",
        title=TITLES[column],
        runs=counted(len(cells[0].rows), "seed"),
        key=_clip(key, 100),
        labels=[(round(centres[label], 1), _clip(label, room)) for label in shown],
        ticks=[(height(tick), f"{tick:,.10g}") for tick in ticks],
        series=series,
        joined=all(number(label) is not None for label in labels),
        half=round(min(10, lane * 0.4), 1),
        width=WIDTH,
        height=BOTTOM + 54 + (LEGEND_LINE * len(series) if len(series) > 1 else 0),
        line=LEGEND_LINE,
        left=LEFT,
        right=RIGHT,
        bottom=BOTTOM,
    )


def page(scenario: Scenario, cells: Sequence[Cell]) -> str:
    columns = [name for name in TITLES if any(any(cell.column(name)) for cell in cells)]
    return render(
        ASSETS / "sweep.html",
        scenario=scenario,
        cells=cells,
        legend=LEGEND.replace("`", ""),
        charts=[chart(cells, column) for column in columns],
    )


def _mark(cell: Cell, column: str, x: float, lane: float, height: Callable[[float], float]) -> Mark:
    sample, median, tail = cell.column(column), cell.median(column), cell.tail(column)
    rows = cell.rows[:MOST_DOTS]
    dots = [
        (
            round(x + ((place + 0.5) / len(rows) - 0.5) * lane * 0.8, 1),
            height(sample[place]),
            row.outcome == "SUCCEEDED",
        )
        for place, row in enumerate(rows)
    ]
    return Mark(
        round(x, 1),
        height(median.value),
        height(min(sample) if median.low is None else median.low),
        height(max(sample) if median.high is None else median.high),
        median.low is not None,
        height(tail.value),
        dots,
        printable(f"{', '.join(cell.values.values())}: median {median}, p90 {tail}"),
    )


def _ticks(top: float) -> list[float]:
    """Round numbers from 0 to `top` or just past it."""
    top = max(top, 1)
    power = 10 ** floor(log10(top / 5))
    step = max(1, next(power * each for each in (1, 2, 5, 10) if power * each * 6 >= top))
    return [step * count for count in range(ceil(top / step) + 1)]


def _clip(text: str, room: int) -> str:
    text = printable(text)
    return text if len(text) <= room else text[: room - 1] + "…"
