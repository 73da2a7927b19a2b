"""BASKETS.npy ALGORITHM SUPPORT LIMIT: prints the seconds of mining, and the sets found or null past LIMIT.

For mlxtend, infrequent items are dropped beforehand and untimed, or its table would not fit in memory.
"""

import json
import signal
import sys
import time
from functools import partial

import fim
import numpy as np
import pandas as pd
from mlxtend import frequent_patterns


def give_up(*_: object) -> None:
    raise TimeoutError


def main() -> None:
    basket, item = np.load(sys.argv[1]).T
    library, algorithm = sys.argv[2].split(".")
    support, limit = float(sys.argv[3]), float(sys.argv[4])
    basket = np.unique(basket, return_inverse=True)[1]
    count = int(basket.max()) + 1
    if library == "pyfim":
        items, starts = item.tolist(), np.searchsorted(basket, np.arange(count + 1)).tolist()
        lists = [items[start:end] for start, end in zip(starts, starts[1:], strict=False)]
        # This build refuses its own default of no measure; the threshold lets every set pass.
        mine = partial(getattr(fim, algorithm), lists, supp=100 * support, eval="b", thresh=-1e9)
    else:
        frequent = np.bincount(item)[item] >= support * count
        columns = np.unique(item[frequent], return_inverse=True)[1]
        table = np.zeros((count, columns.max() + 1), bool, order="F" if algorithm == "apriori" else "C")
        table[basket[frequent], columns] = True
        options = {"low_memory": True} if algorithm == "apriori" else {}
        mine = partial(
            getattr(frequent_patterns, algorithm), pd.DataFrame(table, copy=False), support, **options
        )

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, limit)
    start = time.perf_counter()
    try:
        sets = len(mine())
        print(json.dumps([time.perf_counter() - start, sets]))
    except TimeoutError:
        print(json.dumps([limit, None]))
    signal.setitimer(signal.ITIMER_REAL, 0)


main()
