"""The ensemble of SVRs in scikit-learn: five for each pair of station types."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.dummy import DummyRegressor

ROUTES = 5
LEAST_PAIRS, MOST_PAIRS, EPSILON = 800, 2000, 0.02  # fareflow's defaults

Array = NDArray[np.float64]


def pairs_of(routes: pl.DataFrame, types: pl.DataFrame) -> pl.DataFrame:
    """A row for each pair, with lists over its best routes and over the types of its two stations."""
    pairs = (
        routes.sort("share", descending=True, maintain_order=True)
        .group_by("origin", "destination", maintain_order=True)
        .agg(
            pl.col("changes", "minutes", "kilometres", "observed", "ours").fill_null(0).head(ROUTES),
            surveyed=pl.col("observed").is_not_null().any(),
        )
    )
    memberships = types.sort("cluster").group_by("station").agg("membership")
    for end in ("origin", "destination"):
        renamed = memberships.rename({"station": end, "membership": f"{end}_types"})
        pairs = pairs.join(renamed, on=end, maintain_order="left")
    return pairs


def padded(pairs: pl.DataFrame, column: str, padding: float) -> Array:
    return np.array([row + [padding] * (ROUTES - len(row)) for row in pairs[column].to_list()], dtype=float)


def inputs_of(pairs: pl.DataFrame) -> Array:
    changes, minutes, kilometres = (
        padded(pairs, name, np.nan) for name in ("changes", "minutes", "kilometres")
    )
    columns = [np.nanmin(changes, axis=1) / 2, 2 * np.log(np.nanmean(minutes, axis=1) / 40)]
    for values, virtual in (((minutes + 4 * changes) / 5, 4), (changes, 1), (kilometres / 10, 1)):
        columns.append(np.nan_to_num(values[:, 1:] - values[:, :1], nan=virtual))
    return np.column_stack(columns)


def weights_of(pairs: pl.DataFrame) -> Array:
    """A row for each learner."""
    origins, destinations = (np.array(pairs[f"{end}_types"].to_list()) for end in ("origin", "destination"))
    return np.array([a * b for a in origins.T for b in destinations.T])


def train(svr: Callable[..., Any], pairs: pl.DataFrame, cost: float, gamma: float) -> list[list[Any]]:
    def model_for(y: Array) -> Any:
        # Such a target leaves no support vector, and then Intel's build refuses to predict.
        return DummyRegressor() if np.ptp(y) <= 2 * EPSILON else svr(C=cost, gamma=gamma, epsilon=EPSILON)

    inputs, shares = inputs_of(pairs), padded(pairs, "observed", 0)
    learners = []
    for weights in weights_of(pairs):
        rows = np.argsort(-weights)[: int(np.clip(weights.sum(), LEAST_PAIRS, MOST_PAIRS))]
        learners.append([model_for(y).fit(inputs[rows], y) for y in shares[rows].T])
    return learners


def predict(learners: list[list[Any]], pairs: pl.DataFrame) -> tuple[Array, float]:
    """The shares, and the seconds that the SVRs took."""
    inputs, all_weights = inputs_of(pairs), weights_of(pairs)
    shares = np.zeros((len(pairs), ROUTES))
    start = time.perf_counter()
    for learner, weights in zip(learners, all_weights, strict=True):
        shares += weights[:, None] * np.column_stack([svr.predict(inputs) for svr in learner])
    seconds = time.perf_counter() - start
    shares = np.clip(shares, 1e-12, 1) * ~np.isnan(padded(pairs, "minutes", np.nan))
    return shares / shares.sum(axis=1, keepdims=True), seconds
