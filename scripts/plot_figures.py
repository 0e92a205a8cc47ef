#!/usr/bin/env python3
"""Draws the plots in docs/ from the tables that stand beside them. Needs Matplotlib."""

from collections.abc import Callable
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parent.parent / "docs"

Row = dict[str, str]


def read_table(name: str, first_column: str) -> list[Row]:
    page = (DOCS / name).read_text(encoding="utf-8")
    table = page[page.index(f"| {first_column} |") :].split("\n\n")[0]
    names, _, *rows = (
        [cell.strip(" *") for cell in line.strip("|").split("|")]
        for line in table.splitlines()
    )
    return [dict(zip(names, row, strict=True)) for row in rows]


def draw_solver(axes: Axes) -> None:
    rows = read_table("performance.md", "Problems")
    bars = axes.barh(range(len(rows)), [float(row["Speed"]) for row in rows])
    axes.bar_label(bars, fmt="%.2f", padding=3, fontsize="small")
    threads = {"1": "one thread", "2": "two threads"}
    names = [f"{row['Problems']}, {threads[row['Threads']]}" for row in rows]
    axes.set_yticks(range(len(rows)), names)
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel(
        "Speed, with the faster of Edax-AVX and Egaroucid as 1\n(both on stand-in weights)"
    )


def draw_training(axes: Axes) -> None:
    *run, built_in = read_table("training.md", "Weights")
    minutes = [float(row["Core-minutes"]) for row in run]
    elos = [float(row["Elo"]) for row in run]
    below = [float(row["Elo"]) - float(row["From"]) for row in run]
    above = [float(row["To"]) - float(row["Elo"]) for row in run]
    label = "A run from nothing, with 95% intervals"
    axes.errorbar(minutes, elos, (below, above), marker="o", capsize=3, label=label)
    axes.plot(float(built_in["Core-minutes"]), 0, "s", label="The built-in weights")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("Core-minutes of training")
    axes.set_ylabel("Elo against the built-in weights")
    axes.legend(loc="lower right", frameon=False)


def save(name: str, height: float, draw: Callable[[Axes], None]) -> None:
    figure = Figure(figsize=(8, height), layout="constrained")
    axes = figure.subplots()
    draw(axes)
    axes.spines[["top", "right"]].set_visible(False)
    # With no date and a fixed salt, the same table gives the same file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "outflank"}):
        figure.savefig(DOCS / name, metadata={"Date": None})


def main() -> None:
    save("solver.svg", 4, draw_solver)
    save("training.svg", 3.5, draw_training)


if __name__ == "__main__":
    main()
