"""Fixtures for heap games."""

import pytest

from gametheory.values.heaps.sequence import HeapSequence


@pytest.fixture
def always_compiled(monkeypatch):
    """Small jobs would otherwise run in Python."""
    monkeypatch.setattr(HeapSequence, "_is_small", lambda _sequence, _count: False)
