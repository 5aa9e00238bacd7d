"""scikit-image's two dense flows, with their default settings."""

import numpy as np
from skimage.registration import optical_flow_ilk, optical_flow_tvl1

from timing import least_ms


def flow(method, first, second, truth, width):
    estimate = {"tvl1": optical_flow_tvl1, "ilk": optical_flow_ilk}[method]
    first, second = first.reshape(-1, width), second.reshape(-1, width)
    true_u, true_v = truth.reshape(2, -1, width)
    v, u = estimate(first, second)
    return {
        "ms": least_ms(lambda: estimate(first, second), runs=1),
        "error": np.nanmean(np.hypot(u - true_u, v - true_v)),
    }
