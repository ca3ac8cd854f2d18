"""The adaptive budget: the more a function tells the model, the more of it is kept."""

from collections.abc import Sequence

# The paper's β. At 0.5, the best function's ratio is three times the worst one's.
_BETA = 0.5


def normalised(scores: Sequence[float]) -> list[float]:
    """From 0 for the lowest to 1 for the highest."""
    low, high = min(scores, default=0), max(scores, default=0)
    return [(score - low) / (high - low) if high > low else 1.0 for score in scores]


def allowances(sizes: Sequence[int], amis: Sequence[float], budget: int) -> list[int]:
    """Tokens for each function, given from the highest AMI down. What one cannot use goes to the others."""
    claims = [size * (1 + _BETA * (2 * ami - 1)) for size, ami in zip(sizes, normalised(amis), strict=True)]
    granted: list[int] = []
    for index, (size, claim) in enumerate(zip(sizes, claims, strict=True)):
        granted.append(size and min(size, int(claim / sum(claims[index:]) * (budget - sum(granted)))))
    return granted
