import pytest

from shop import cart, coupon


def test_total():
    assert cart.total([50, 4000, 150]) == 4200


def test_tax_in_germany():
    assert cart.with_tax(1000, "DE") == 1190


def test_tax_in_norway():
    assert cart.with_tax(1000, "NO") == 1250


def test_shipping():
    assert cart.shipping(1200) == 495


def test_welcome_coupon():
    assert coupon.discount("WELCOME", 1000) == 100


@pytest.mark.skip(reason="gift cards are not built yet")
def test_gift_card():
    assert coupon.discount("GIFT", 1000) == 1000
