"""BASKETS.npy ALGORITHM SUPPORT LIMIT: prints the seconds of mining, and the sets found or null past LIMIT.

Each miner starts from all items of all baskets, in memory. mlxtend needs a table with a column for each item,
which would not fit, so NumPy makes one of the frequent items alone: its first level, and part of its time.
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


def mine_table(
    basket: np.ndarray, item: np.ndarray, count: int, algorithm: str, support: float
) -> pd.DataFrame:
    frequent = np.bincount(item) >= support * count
    kept, columns = frequent[item], np.cumsum(frequent) - 1
    table = np.zeros((count, frequent.sum()), bool, order="F" if algorithm == "apriori" else "C")
    table[basket[kept], columns[item[kept]]] = True
    options = {"low_memory": True} if algorithm == "apriori" else {}
    return getattr(frequent_patterns, algorithm)(pd.DataFrame(table, copy=False), support, **options)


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
        mine = partial(mine_table, basket, item, count, algorithm, support)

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
