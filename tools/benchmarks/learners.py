"""The learners beside their peers on one core, on made-up data of the usual sizes and ten times those."""

import argparse
import time
from collections.abc import Callable

import fastcluster
import lightgbm
import numpy as np
import skfuzzy
from scipy import optimize, sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from benchmarks.contest import Array, Contest, Timed, scikit
from benchmarks.frame import Bench
from benchmarks.table import rounded

ALTERNATIVES = 5
DAY_FEATURES = 76  # the quarter hours of a service day


def blobs(contest: Contest, count: int, features: int, clusters: int, apart: float) -> Array:
    centres = contest.random.normal(0, apart, (clusters, features))
    return np.asarray(centres[np.arange(count) % clusters] + contest.random.normal(size=(count, features)))


def chances(utilities: Array) -> Array:
    """A row for each set of alternatives."""
    odds = np.exp(utilities).reshape(-1, ALTERNATIVES)
    return np.asarray(odds / (odds @ np.ones(ALTERNATIVES))[:, None])


def choose(contest: Contest, utilities: Array) -> Array:
    return np.asarray(contest.random.multinomial(30, chances(utilities)), dtype=float)


def k_means(contest: Contest, count: int) -> None:
    points = blobs(contest, count, 2, 5, 2)
    start = points[:5]
    [ours] = contest.ours("k_means", points, start)
    peers = {
        f"{name}, {method}": contest.theirs(
            model(5, init=start, n_init=1, tol=0, algorithm=method).fit, points
        )
        for name, model in scikit("cluster", "KMeans").items()
        for method in (["lloyd", "elkan"] if name == "scikit-learn" else ["lloyd"])
    }
    contest.judge(
        "k-means",
        rounded(count, "points"),
        ours,
        peers,
        lambda peer: np.mean(peer.labels_ == ours.answer) > 0.999,
    )


def c_means(contest: Contest, count: int) -> None:
    points = blobs(contest, count, 2, 5, 6)
    [ours] = contest.ours("c_means", points, 5)
    # Its tolerance is for the root of all squared changes, and ours for the largest.
    peer = contest.theirs(skfuzzy.cmeans, points.T, 5, 2, 1e-5 * (5 * count) ** 0.5, 300, seed=0)

    def loss(centres: Array) -> float:
        return float(np.sum(1 / np.sum(1 / cdist(points, centres, "sqeuclidean"), axis=1)))

    least = loss(ours.answer.reshape(5, -1))
    contest.judge(
        "fuzzy c-means",
        rounded(count, "points"),
        ours,
        {"scikit-fuzzy": peer},
        lambda found: least < 1.001 * loss(found[0]),
    )


def linkage(contest: Contest, count: int) -> None:
    points = blobs(contest, count, DAY_FEATURES, 8, 0.5)
    for method in ("average", "ward"):
        compare_trees(contest, f"{method} linkage", method, method, points)


def fuzzy_tree(contest: Contest, count: int) -> None:
    points = blobs(contest, count, 5, 20, 2) / 20  # so that no edge is as long as 1
    compare_trees(contest, "the fuzzy spanning tree, or single linkage", "fuzzy_tree", "single", points)


def compare_trees(contest: Contest, work: str, learner: str, method: str, points: Array) -> None:
    [ours] = contest.ours(learner, points)
    peers = {}
    if method != "single":
        peers["SciPy"] = contest.theirs(hierarchy.linkage, points, method)
        peers["fastcluster"] = contest.theirs(fastcluster.linkage, points, method)
    if method != "average":
        peers["fastcluster, without a matrix"] = contest.theirs(fastcluster.linkage_vector, points, method)
    heights = np.sort(ours.answer)
    contest.judge(
        work, rounded(len(points), "points"), ours, peers, lambda tree: np.allclose(tree[:, 2], heights)
    )


def silhouette(contest: Contest, count: int) -> None:
    points, clusters = blobs(contest, count, 4, 8, 2), np.arange(count) % 8
    distances = cdist(points, points)
    [ours] = contest.ours("silhouette", distances, clusters)
    peer = contest.theirs(silhouette_score, distances, clusters, metric="precomputed")
    contest.judge(
        "silhouette",
        rounded(count, "points"),
        ours,
        {"scikit-learn": peer},
        lambda score: np.allclose(score, ours.answer),
    )


def factors(contest: Contest, count: int) -> None:
    points = blobs(contest, count, 24, 6, 1)
    [ours] = contest.ours("factors", points)
    peers = {
        name: contest.theirs(model().fit, points) for name, model in scikit("decomposition", "PCA").items()
    }
    unbiased = ours.answer * count / (count - 1)
    contest.judge(
        "principal components",
        rounded(count, "points"),
        ours,
        peers,
        lambda peer: np.allclose(peer.explained_variance_, unbiased),
    )


def logit(contest: Contest, count: int) -> None:
    """scikit-learn has no logit whose alternatives have features of their own."""
    features = contest.random.normal(size=(count, 16)) + contest.random.normal(size=(count, 1))
    chosen = choose(contest, features @ contest.random.normal(0, 0.3, 16))
    [ours] = contest.ours("logit", features, chosen)
    times = chosen.sum(axis=1, keepdims=True)

    def loss(weights: Array) -> tuple[float, Array]:
        shares = chances(features @ weights)
        slope = (times * shares - chosen).ravel() @ features + weights
        return float(weights @ weights / 2 - np.vdot(chosen, np.log(shares))), slope

    peer = contest.theirs(optimize.minimize, loss, np.zeros(16), jac=True, method="L-BFGS-B")
    contest.judge(
        "conditional logit",
        rounded(count, "rows"),
        ours,
        {"SciPy's L-BFGS": peer},
        lambda found: np.allclose(found.x, ours.answer, atol=1e-3),
    )


def ridge(contest: Contest, count: int) -> None:
    width, terms, steps = 1000, 20, 20
    columns = (contest.random.integers(width, size=(count, 1)) + np.arange(terms)) % width  # as along a line
    values = contest.random.integers(1, 4, columns.shape).astype(float)
    rows = sparse.csr_array((values.ravel(), columns.ravel(), np.arange(count + 1) * terms))
    targets = rows @ contest.random.normal(size=width) + contest.random.normal(size=count)
    [ours] = contest.ours("ridge", columns, values, targets, [width, steps])

    def solve() -> Array:
        across = rows.T
        normal = sparse.linalg.LinearOperator((width, width), lambda x: across @ (rows @ x) + x, dtype=float)
        scales = sparse.diags_array(1 / (np.bincount(rows.indices, rows.data**2) + 1))
        return np.asarray(sparse.linalg.cg(normal, across @ targets, rtol=0, maxiter=steps, M=scales)[0])

    contest.judge(
        "sparse ridge regression",
        rounded(count, "rows"),
        ours,
        {"SciPy": contest.theirs(solve)},
        lambda found: np.allclose(found, ours.answer, atol=1e-3),
    )


def svr(contest: Contest, count: int) -> None:
    points, unseen = contest.random.normal(size=(count, 14)), contest.random.normal(size=(5000, 14))
    targets = chances(points[:, :ALTERNATIVES] + contest.random.normal(0, 0.2, (count, ALTERNATIVES)))
    training, scoring = contest.ours("svr", points, targets, unseen, steps=2)

    def train(model: type) -> list[object]:
        return [model(C=1, epsilon=0.02, gamma=0.05).fit(points, target) for target in targets.T]

    trained = {name: contest.theirs(train, model) for name, model in scikit("svm", "SVR").items()}
    predicted = {
        name: contest.theirs(
            lambda models: np.column_stack([each.predict(unseen) for each in models]), peer.answer
        )
        for name, peer in trained.items()
    }
    trained = {name: Timed(peer.seconds, predicted[name].answer) for name, peer in trained.items()}
    for work, ours, peers in (("training", training, trained), ("5,000 predictions by", scoring, predicted)):
        contest.judge(
            f"{work} an SVR of 5 outputs",
            rounded(count, "samples"),
            ours,
            peers,
            lambda found: np.abs(found.ravel() - scoring.answer).mean() < 1e-3,
        )


def boosting(contest: Contest, count: int) -> None:
    """The time of LightGBM's objective, which is in Python, does not count."""

    def utilities(x: Array) -> Array:
        return np.asarray(x[:, 0] + np.abs(x[:, 1]) + (x[:, 2] > 0) * x[:, 3] + np.sin(2 * x[:, 4]) / 2)

    features, unseen = contest.random.normal(size=(count, 24)), contest.random.normal(size=(100_000, 24))
    chosen = choose(contest, utilities(features))
    training, scoring = contest.ours("boosting", features, chosen, unseen, steps=2)
    in_python = []

    def objective(scores: Array, _: object) -> tuple[Array, Array]:
        start = time.perf_counter()
        shares = chances(scores).ravel()
        pulls = 30 * shares - chosen.ravel(), 30 * shares * (1 - shares)
        in_python.append(time.perf_counter() - start)
        return pulls

    settings = {
        "objective": objective,
        "max_depth": 6,
        "num_leaves": 64,
        "learning_rate": 0.2,
        "lambda_l2": 10,
        "feature_fraction_bynode": 0.4,
        "num_threads": 1,
        "verbose": -1,
    }
    trained = contest.theirs(lambda: lightgbm.train(settings, lightgbm.Dataset(features, chosen.ravel()), 50))
    predicted = contest.theirs(trained.answer.predict, unseen, num_threads=1)
    trained = Timed(trained.seconds - sum(in_python[-50:]), predicted.answer)

    def loss(scores: Array) -> float:
        return -float(np.vdot(chances(utilities(unseen)), np.log(chances(scores))))

    for work, ours, peer in (("training", training, trained), ("100,000 predictions by", scoring, predicted)):
        contest.judge(
            f"{work} 50 boosted trees",
            rounded(count, "rows"),
            ours,
            {"LightGBM": peer},
            lambda found: loss(scoring.answer) < 1.01 * loss(found),
        )


# With the smaller of the two sizes.
LEARNERS: dict[Callable[[Contest, int], None], int] = {
    k_means: 10_000,
    c_means: 10_000,
    linkage: 370,
    fuzzy_tree: 2000,
    silhouette: 370,
    factors: 400,
    logit: 100_000,
    ridge: 20_000,
    svr: 400,
    boosting: 100_000,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = [learner.__name__ for learner in LEARNERS]
    parser.add_argument("--learners", nargs="+", choices=names, default=names, help="to time")


def run(bench: Bench, options: argparse.Namespace) -> None:
    contest = Contest(bench)
    for learner, count in LEARNERS.items():
        for size in (count, 10 * count) if learner.__name__ in options.learners else ():
            learner(contest, size)
