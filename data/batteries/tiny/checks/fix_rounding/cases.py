"""Check the totals of the checkout in the current folder."""

import importlib
import sys

sys.path.insert(0, ".")
tally = importlib.import_module("tally")

for prices, tax_percent, expected in [
    ([20, 30], 5, 53),
    ([10], 5, 11),
    ([30], 5, 32),
    ([200, 50], 1, 253),
    ([49], 5, 51),
    ([51], 5, 54),
    ([100], 0, 100),
    ([], 5, 0),
]:
    actual = tally.total(prices, tax_percent)
    if actual != expected:
        sys.exit(f"total({prices}, {tax_percent}) is {actual!r}, not {expected}")

print("all cases passed")
