"""Which of the tables that users read get the prior of temperature."""

import calendar

import pytest

from xclimmem.io.readers import read
from xclimmem.response.prior.priors import is_temperature

HEADING = "Year " + " ".join(calendar.month_abbr[1:])
ROWS = [f"{year}" + " 0.5" * 12 for year in (2001, 2002)]
COVERED = [line for row in ROWS for line in (row, row[:4] + " 80" * 12)]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([HEADING, *ROWS], False),
        (["Monthly rainfall", HEADING, *ROWS], False),
        (["Mean air temperature for the UK", HEADING, *ROWS], True),
        (COVERED, True),
        (["year,mean", "2001,0.5", "2002,0.5"], False),
        (["year,temporal_index", "2001,0.5", "2002,0.5"], False),
        (["year,Global", "2001,0.5", "2002,0.5"], True),
        (["year,airtemp", "2001,0.5", "2002,0.5"], True),
    ],
)
def test_a_table_without_units_is_a_temperature_only_if_it_says_so(tmp_path, lines, expected):
    (tmp_path / "table").write_text("\n".join(lines), encoding="utf-8")
    assert is_temperature(read(tmp_path / "table")) == expected
