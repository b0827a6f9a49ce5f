"""A pytest plugin that gives a test its own stand-in for GitHub."""
import pytest
from fake_github import FakeGitHub


@pytest.fixture
def github():
    with FakeGitHub() as server:
        yield server
