import pytest
from acl_calls import Objects, error_text


@pytest.fixture
def acl(runtime):
    """Makes raw objects on device 0. Error text neither enters nor leaves the test."""
    error_text()
    with Objects() as objects:
        yield objects
    error_text()
