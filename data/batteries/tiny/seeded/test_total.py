import unittest

import tally


class TotalTest(unittest.TestCase):
    def test_five_percent_tax_on_fifty_cents(self):
        assert tally.total([20, 30], 5) == 53
