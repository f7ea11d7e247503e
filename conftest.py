"""Docstring examples are written as a user would type them, after these imports."""

import pytest

import zeck
from zeck import nim, ordered, variants


@pytest.fixture(autouse=True)
def _imports_for_examples(doctest_namespace):
    doctest_namespace.update(zeck=zeck, nim=nim, ordered=ordered, variants=variants)
