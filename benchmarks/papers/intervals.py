"""Bootstrap intervals over the examples. They leave out what another seed would change."""

import numpy as np

_DRAWS = 2000


def mean(values):
    return 100 * values.mean(axis=-1)


def figure(values, statistic=mean):
    low, high = np.percentile(_resampled(values, statistic), [2.5, 97.5])
    return f"{statistic(np.asarray(values)):.1f} ± {(high - low) / 2:.1f}"


def difference(values, others, statistic=mean):
    """Paired: both systems get the same draws."""
    low, high = np.percentile(_resampled(values, statistic) - _resampled(others, statistic), [2.5, 97.5])
    return f"{statistic(np.asarray(values)) - statistic(np.asarray(others)):+.1f} ({low:+.1f} to {high:+.1f})"


def _resampled(values, statistic):
    return statistic(np.asarray(values)[np.random.default_rng(0).integers(len(values), size=(_DRAWS, len(values)))])
