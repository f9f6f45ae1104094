import pytest


@pytest.fixture(params=["Ascend950PR_9579", "Ascend910B1"], ids=["950", "2201"])
def soc(request):
    return request.param
