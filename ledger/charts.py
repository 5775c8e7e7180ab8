"""Altair charts of the frames that `Ledger` returns, for notebooks.

This module is public. It draws figures and computes none.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import altair as alt

from ledger.reports.data import plain
from ledger.reports.text import visible

if TYPE_CHECKING:
    import polars as pl

__all__ = ["by_arm", "forest", "frontier", "ranking", "running", "styled", "svg"]

Chart = alt.Chart | alt.LayerChart | alt.FacetChart

WIDTH = 560
INK, MUTED, GRID = "#1f2933", "#616e7c", "#e9ecef"
PALETTE = ["#2166ac", "#e08214", "#1b9e77", "#8e6bb8", "#c8475b", "#56b4e9", "#8c6d31", "#9aa5b1"]


def forest(frame: pl.DataFrame, label: str = "arm", *, width: int = WIDTH) -> Chart:
    """A difference and its interval for each row of `compare` or `compare_by_round`.

    The column `label` names the rows, which should share a metric and a baseline.
    """
    rows = frame.select(
        "difference", "ci_low", "ci_high", name=frame[label].cast(str).fill_null("")
    )
    base = alt.Chart(values_of(rows)).encode(y=alt.Y("name:N", sort=None, title=None))
    title = difference_title(frame)
    layers = alt.LayerChart(
        layer=[
            zero().encode(x=alt.X("zero:Q", title=title)),
            base.mark_rule(color=PALETTE[0], strokeWidth=2).encode(x="ci_low:Q", x2="ci_high:Q"),
            base.mark_circle(color=PALETTE[0], size=70, opacity=1).encode(x="difference:Q"),
        ],
        width=width,
        height=alt.Step(20 if len(rows) > 5 else 30),
    )
    return styled(layers.resolve_scale(y="shared"))


def running(frame: pl.DataFrame, *, width: int = WIDTH) -> Chart:
    """One arm and metric of `compare_by_round`: each round as a dot, all so far as a band."""
    rows = frame.select("look", "difference", "running_difference", "running_low", "running_high")
    looks = alt.X(
        "look:Q",
        title="rounds so far",
        scale=alt.Scale(zero=False, nice=False, padding=10),
        axis=alt.Axis(format="d", tickMinStep=1, grid=False),
    )
    # The first intervals can be vast, and would flatten the rest.
    reach = 3 * max(map(abs, rows["difference"])) or 1
    rows = rows.with_columns(
        rows[bound].cast(float).clip(-reach, reach) for bound in ("running_low", "running_high")
    )
    base = alt.Chart(values_of(rows)).encode(x=looks)
    layers = [
        zero().encode(y=alt.Y("zero:Q", title=difference_title(frame).split(", ", 1))),
        base.mark_area(color=PALETTE[0], opacity=0.18).encode(
            y="running_low:Q", y2="running_high:Q"
        ),
        base.mark_circle(color=MUTED, size=30).encode(y="difference:Q"),
        base.mark_line(color=PALETTE[0]).encode(y="running_difference:Q"),
    ]
    return styled(alt.LayerChart(layer=layers, width=width, height=220))


def by_arm(frame: pl.DataFrame, value: str, title: str, *, width: int = WIDTH) -> Chart:
    """A dot for each row's `value`, on a line for its `arm`. Ties make one larger dot."""
    return styled(
        alt.Chart(values_of(frame.select("arm", amount=value)), width=width, height=alt.Step(30))
        .mark_circle(opacity=0.7)
        .encode(
            x=alt.X("amount:Q", title=title, scale=alt.Scale(zero=False, nice=False, padding=16)),
            y=alt.Y("arm:N", title=None),
            color=alt.Color("arm:N", legend=None),
            size=alt.Size("count()", legend=None).scale(domain=[0, 8], range=[0, 640], clamp=True),
        )
    )


def ranking(frame: pl.DataFrame, *, width: int = WIDTH) -> Chart:
    """Each arm's mean and its own interval, for one group of `rank`."""
    rows = frame.select("arm", "mean", "ci_low", "ci_high")
    if top := frame["max_value"][0]:
        rows = rows.with_columns(
            rows[end].cast(float).clip(0, top) for end in ("ci_low", "ci_high")
        )
    base = alt.Chart(values_of(rows)).encode(y=alt.Y("arm:N", sort=None, title=None))
    means = alt.X("mean:Q", scale=alt.Scale(zero=False), axis=mean_axis(frame))
    layers = [
        base.mark_circle(color=PALETTE[0], size=70, opacity=1).encode(x=means),
        base.mark_rule(color=PALETTE[0], strokeWidth=2).encode(x="ci_low:Q", x2="ci_high:Q"),
    ]
    height = alt.Step(20 if len(rows) > 5 else 30)
    return styled(alt.LayerChart(layer=layers, width=width, height=height))


def frontier(frame: pl.DataFrame, *, width: int = WIDTH) -> Chart:
    """Each arm's mean against its cost, for one group of `rank`. A line joins the frontier."""
    rows = frame.select("arm", "mean", "mean_cost", "is_on_frontier").drop_nulls("mean_cost")
    is_all_paid = bool((rows["mean_cost"] > 0).all())
    costs = alt.Scale(type="log" if is_all_paid else "linear", nice=False, padding=24)
    base = alt.Chart(values_of(rows)).encode(
        x=alt.X("mean_cost:Q", title="mean cost of an attempt (USD)", scale=costs),
        y=alt.Y("mean:Q", scale=alt.Scale(zero=False, padding=16), axis=mean_axis(frame)),
    )
    best, rest = (base.transform_filter(f"{no}datum.is_on_frontier") for no in ("", "!"))
    layers = [
        best.mark_line(color=PALETTE[0], strokeWidth=1),
        best.mark_circle(color=PALETTE[0], size=80, opacity=1),
        rest.mark_point(color=MUTED, size=60),
        base.mark_text(color=INK, dy=-11, limit=140).encode(text="arm:N"),
    ]
    return styled(alt.LayerChart(layer=layers, width=width, height=260))


def styled(chart: Chart) -> Chart:
    """Give a chart of your own the look of these."""
    return cast(
        Chart,
        chart.configure(aria=False, font="Helvetica, Arial, sans-serif")
        .configure_view(stroke=None)
        .configure_range(category=PALETTE)
        .configure_axis(
            domain=False,
            ticks=False,
            tickCount=6,
            gridColor=GRID,
            labelColor=INK,
            labelFlush=False,
            labelFontSize=12,
            labelLimit=260,
            labelPadding=6,
            titleColor=MUTED,
            titleFontSize=12,
            titleFontWeight="normal",
            titleLimit=WIDTH,
            titlePadding=8,
        )
        .configure_legend(labelFontSize=12, titleColor=MUTED, titleFontWeight="normal"),
    )


def svg(chart: Chart) -> str:
    """Draw a chart with no browser and no network."""
    import vl_convert

    return vl_convert.vegalite_to_svg(chart.to_dict(validate=False), allowed_base_urls=[])


def zero() -> alt.Chart:
    dashed = alt.MarkDef("rule", color=INK, strokeDash=[3, 3])
    return alt.Chart({"values": [{"zero": 0}]}, mark=dashed)


def difference_title(frame: pl.DataFrame) -> str:
    first = frame.row(0, named=True)
    return visible(f"{first['metric']}, difference from {first['baseline']}")


def mean_axis(frame: pl.DataFrame) -> alt.Axis:
    first = frame.row(0, named=True)
    title, top = visible(f"mean {first['metric']}"), first["max_value"]
    if top == 1:
        return alt.Axis(title=title, format="~%")
    return alt.Axis(title=f"{title}, out of {top:g}" if top else title)


def values_of(frame: pl.DataFrame) -> dict[str, object]:
    """Inline data. Control characters, which no SVG may hold, are spelled out."""
    return {
        "values": [
            {key: visible(v) if isinstance(v, str) else plain(v) for key, v in row.items()}
            for row in frame.to_dicts()
        ]
    }
