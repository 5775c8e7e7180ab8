"""The fast parser and the careful one must read the same text the same way."""

import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from ingest.parsing import parse_object, parse_with_care

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(VALUES.map(json.dumps))
@example("1e999")
@example("-0")
@example("0.1000000000000000055511151231257827")
@example("123456789012345678901234567890")
@example('{"a": 1, "a": 2}')
@example('"\\ud83d"')
@example("[" * 300 + "]" * 300)
def test_both_parsers_agree(text):
    content = f'{{"value": {text}}}\r\n'.encode()

    assert repr(parse_object(content)) == repr(parse_with_care(content))
