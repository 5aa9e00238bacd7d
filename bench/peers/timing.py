import time


def least_ms(job, runs=5, seconds=0.25):
    """The least time of `job` after one warm-up, by the same rule as bench/harness.ts."""
    job()
    times = []
    while len(times) < runs or sum(times) < seconds:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)
