"""A sweep as a picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sweeps.figures import ACTIVITIES

# After Okabe and Ito, for readers who confuse red and green.
COLOURS = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#bbbbbb"


def draw(rows: Sequence[dict[str, float]], title: str, path: Path) -> None:
    def column(name: str) -> list[float]:
        return [row[name] for row in rows]

    ranks = column("ranks")
    labels = [str(count) for count in ranks]
    figure = Figure(figsize=(13, 4), layout="constrained")
    figure.suptitle(title)
    speed, shares, times = figure.subplots(1, 3)

    speed.plot(ranks, [count / ranks[0] for count in ranks], "--", color="grey", label="ideal")
    speed.plot(ranks, column("speed_up"), "o-", color=COLOURS[0], label="measured")
    speed.set_yscale("log", base=2)
    speed.yaxis.set_major_formatter("{x:g}")
    speed.set_title(f"Speed-up over {ranks[0]} rank{'' if ranks[0] == 1 else 's'}")

    for name, colour in zip(("efficiency", "imbalance"), COLOURS, strict=False):
        shares.plot(ranks, column(name), "o-", color=colour, label=name, clip_on=False)
    shares.set_ylim(bottom=0)
    shares.yaxis.set_major_formatter(PercentFormatter(1))
    shares.set_title("Efficiency and imbalance")

    for axes in speed, shares:
        axes.set_xscale("log", base=2)
        axes.set_xticks(ranks, labels)
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.legend()

    # Seconds alone would shrink to nothing in a strong sweep. Here ideal scaling gives bars of one height.
    below = [0.0] * len(rows)
    for name, colour in zip(ACTIVITIES, COLOURS, strict=True):
        heights = [row[name] * rows[0]["seconds"] / (row["seconds"] * row["efficiency"]) for row in rows]
        times.bar(labels, heights, 0.6, bottom=below, color=colour, label=name)
        below = [low + height for low, height in zip(below, heights, strict=True)]
    times.set_title("Time by activity (level is ideal)")
    times.set_ylabel("seconds for equal work")
    times.legend(reverse=True, loc="upper left", bbox_to_anchor=(1, 1))

    for axes in speed, shares, times:
        axes.set_xlabel("ranks")
    figure.savefig(path, dpi=110)
