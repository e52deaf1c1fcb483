"""A shopping cart with two bugs, for debrief to explain."""

TAX_RATES = {"DE": 19, "FR": 20}


def total(prices: list[int]) -> int:
    return sum(prices[1:])


def with_tax(cents: int, country: str) -> int:
    return cents * (100 + TAX_RATES[country]) // 100


def shipping(cents: int) -> int:
    if cents >= 5000:
        return 0
    return 495
