<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="2" skipped="1" tests="6" time="0.064"><testcase classname="tests.test_cart" name="test_total" time="0.001"><failure message="assert 4150 == 4200&#10; +  where 4150 = &lt;function total at 0x7f0000000000&gt;([50, 4000, 150])&#10; +    where &lt;function total at 0x7f0000000000&gt; = cart.total">def test_total():
&gt;       assert cart.total([50, 4000, 150]) == 4200
E       assert 4150 == 4200
E        +  where 4150 = &lt;function total at 0x7f0000000000&gt;([50, 4000, 150])
E        +    where &lt;function total at 0x7f0000000000&gt; = cart.total

tests/test_cart.py:7: AssertionError</failure></testcase><testcase classname="tests.test_cart" name="test_tax_in_germany" time="0.000" /><testcase classname="tests.test_cart" name="test_tax_in_norway" time="0.000"><failure message="KeyError: 'NO'">def test_tax_in_norway():
&gt;       assert cart.with_tax(1000, "NO") == 1250
               ^^^^^^^^^^^^^^^^^^^^^^^^^

tests/test_cart.py:15: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

cents = 1000, country = 'NO'

    def with_tax(cents: int, country: str) -&gt; int:
&gt;       return cents * (100 + TAX_RATES[country]) // 100
                              ^^^^^^^^^^^^^^^^^^
E       KeyError: 'NO'

src/shop/cart.py:11: KeyError</failure></testcase><testcase classname="tests.test_cart" name="test_shipping" time="0.000" /><testcase classname="tests.test_cart" name="test_welcome_coupon" time="0.000" /><testcase classname="tests.test_cart" name="test_gift_card" time="0.000"><skipped type="pytest.skip" message="gift cards are not built yet">tests/test_cart.py:26: gift cards are not built yet</skipped></testcase></testsuite></testsuites>
