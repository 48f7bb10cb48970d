"""A table of SAT proofs on a Dask cluster on this machine: two workers beside one."""

from collections.abc import Iterator

import anova_verify as av
from benchmarks.timing import Row, best_of


def table(workers: int, cells: list[tuple[int, int]]) -> float:
    from distributed import LocalCluster

    def certify() -> None:
        with av.running(scheduler=cluster.scheduler_address):
            answers = list(av.each(lambda cell: av.ball_weight(*cell, method="sat"), cells))
        if any(answer.status != "optimal" for answer in answers):
            raise RuntimeError("a cell was left open")

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **local) as cluster:
        return best_of(certify, 1)


def rows(seed: int, long: bool) -> Iterator[Row]:
    d = 12 if long else 11
    cells = [(d, k) for k in reversed(range(d))]
    case = f"every ball at d = {d}, two workers"
    note = "the client checks each certificate on the same cores"
    two, one = table(2, cells), table(1, cells)
    yield Row(case, two, "ours, one worker", one, 1.7 if long else None, note=note, cold=True)
