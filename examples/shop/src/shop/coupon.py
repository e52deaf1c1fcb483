"""Coupons, which the tests barely touch."""


def discount(code: str, cents: int) -> int:
    if code == "WELCOME":
        return cents // 10
    if code == "STAFF":
        return cents // 4
    return 0
