import math
import statistics

OUTLIER_SIGMAS = 3
SCORE_RANGE = (0, 10)


def mean(values: list[float]) -> float:
    """The arithmetic mean."""
    return sum(values) / len(values)


def clamp(value: float, low: float, high: float) -> float:
    """The nearest number to the value between low and high."""
    return max(low, min(value, high))


def batches(items: list[str], size: int) -> list[list[str]]:
    """Cut the items into consecutive lists of `size`. The last may be shorter."""
    return [items[i : i + size] for i in range(0, len(items), size)]


def unique(items: list[str]) -> list[str]:
    """Drop repeated items, and keep the order of their first appearance."""
    result = []
    for item in items:
        if item not in result:
            result.append(item)
    return result


def flatten(rows: list[list[int]]) -> list[int]:
    """Join the rows into one list."""
    return [value for row in rows for value in row]


def moving_average(values: list[float], window: int) -> list[float]:
    """The mean of each run of `window` neighbouring values."""
    return [mean(values[i : i + window]) for i in range(len(values) - window + 1)]


def running_total(values: list[float]) -> list[float]:
    """Return the cumulative sums."""
    result = []
    total = 0.0
    for value in values:
        total += value
        result.append(total)
    return result


def valid_score(score: float) -> float:
    """Force a score into the allowed range."""
    low, high = SCORE_RANGE
    return clamp(score, low, high)


def above_average(values: list[float]) -> list[float]:
    """The values that are greater than the mean."""
    average = mean(values)
    return [value for value in values if value > average]


def outliers(values: list[float]) -> list[float]:
    """The values further from the mean than the allowed number of standard deviations."""
    average = mean(values)
    limit = OUTLIER_SIGMAS * statistics.stdev(values)
    return [value for value in values if abs(value - average) > limit]


def differences(values: list[float]) -> list[float]:
    """The change from each value to the next."""
    return [values[i + 1] - values[i] for i in range(len(values) - 1)]


def percent_change(old: float, new: float) -> float:
    """The change as a percentage of the old value. Raise ValueError if that is zero."""
    if old == 0:
        raise ValueError("the old value is zero")
    return (new - old) / old * 100


def page_count(total: int, per_page: int) -> int:
    """How many pages are needed, counting a partly filled one."""
    return math.ceil(total / per_page)


def page_of(items: list[str], page: int, per_page: int) -> list[str]:
    """The items on one page. Pages are numbered from 1."""
    start = (page - 1) * per_page
    return items[start : start + per_page]


def invert(mapping: dict[str, int]) -> dict[int, str]:
    """Swap keys and values."""
    return {value: key for key, value in mapping.items()}


def top_keys(scores: dict[str, float], n: int) -> list[str]:
    """The n keys with the highest scores, best first. Ties go by name."""
    ordered = sorted(scores, key=lambda key: (-scores[key], key))
    return ordered[:n]


def merge_counts(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    """Add two tallies into a new one, without changing either."""
    result = dict(first)
    for key, count in second.items():
        result[key] = result.get(key, 0) + count
    return result


def repeated(items: list[str]) -> set[str]:
    """Return the items that occur more than once."""
    return {item for item in items if items.count(item) > 1}


def is_ascending(values: list[float]) -> bool:
    """Whether no value is smaller than the one before it."""
    return values == sorted(values)


def shares(amounts: dict[str, float]) -> dict[str, float]:
    """Each amount as a fraction of their total."""
    total = sum(amounts.values())
    return {key: amount / total for key, amount in amounts.items()}
