"""The command line of tools/check."""

import argparse
import importlib
import math
import pkgutil
import sys
import tempfile
from pathlib import Path

from checks.frame import Figure


def describe(figure: Figure) -> str:
    bounds = [
        f"{word} {bound:g}"
        for word, bound in (("at least", figure.least), ("at most", figure.most))
        if math.isfinite(bound)
    ]
    wanted = f"exactly {figure.least:.10g}" if figure.least == figure.most else ", ".join(bounds)
    value = f"{figure.value:.0f}" if float(figure.value).is_integer() else f"{figure.value:.4g}"
    return f"{'  ' if figure.met else '! '}{figure.name:<76} {value:>10}  {wanted}"


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [module.name for module in modules if module.name not in ("__main__", "frame")]
    parser = argparse.ArgumentParser(
        prog="tools/check", description="Scores fareflow on data with known answers."
    )
    parser.add_argument("data", type=Path, help="the folder that holds the data sets, a folder each")
    parser.add_argument("names", nargs="*", choices=names, help="the checks to run; all unless given")
    options = parser.parse_args()

    missed = 0
    for name in options.names or names:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            for figure in importlib.import_module(f"checks.{name}").figures(
                options.data.resolve(), Path(scratch)
            ):
                print(describe(figure), flush=True)
                missed += not figure.met
    sys.exit(f"{missed} figures, marked with !, are out of bounds" if missed else 0)


main()
