import pytest

import xclimmem as xm
from tests.worlds import scenarios


@pytest.fixture(scope="session")
def forcing():
    """Made-up forcing for two scenarios, with a range."""
    return scenarios()


@pytest.fixture(scope="session")
def middle(forcing):
    return forcing.sel(scenario="middle", drop=True)


@pytest.fixture(scope="session")
def hadcrut(data_dir):
    """HadCRUT 5.0.1.0, 1850-2020."""
    return xm.open_data("hadcrut5_yuan2022")


@pytest.fixture(scope="session")
def erf(data_dir):
    return xm.open_data("erf_ar6")
