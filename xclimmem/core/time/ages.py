"""Ages, which count backwards, as years of the common era. Files and arrays share this rule."""

import re

import numpy as np

from xclimmem.core.time.steps import YEAR

_PRESENT = 1950
# The words that mark an age, and the year from which it counts back.
_BEFORE_CHRIST = "bce?"
_EPOCHS = {"b2k": 2000, "b ?p|before present|ago": _PRESENT, _BEFORE_CHRIST: 1}
# Beside "BC", these mark years that run forward through zero, as in "years BC/AD".
_SIGNED_YEARS = "a ?d|c ?e|negative"
_STATED_EPOCH = r"before (?:ad )?(\d{4})"
EPOCH_WORDS = "|".join([*_EPOCHS, _STATED_EPOCH])
# Geologists' units, which mean "before present" if no epoch is named.
AGE_UNITS = "ka|ma"
# They count only as the unit itself: first or last, and with their case unless "age" says so too.
_BARE_AGE_UNIT = r"^(ka|Ma)\b|(\b|_)(ka|Ma)\W*$|(?i:age[\W_]*(cal)?[\W_]*(ka|ma)(\b|_))"
_MOVING_AVERAGE = r"\d+\W*(y|yrs?|years?|pt|points?)\W*ma\b"

# The length of each unit in years. The first that a description names counts.
YEARS_PER_UNIT = {
    "k(a|y|yrs?|years?)|thousands?|1000": 1e3,
    "m(a|y|yrs?|years?)|millions?": 1e6,
    "a|y|yrs?|years?": 1.0,
    "months?": 1 / 12,
    "weeks?": 7 / YEAR,
    "days?": 1 / YEAR,
}
# Ages that lie mostly further below zero than this many years cannot be a scenario's future.
_LONGEST_SCENARIO = 400


def epoch_of(description: str) -> float | None:
    """The year from which a heading or a unit, such as "kyr BP", counts back. None if no age."""
    if stated := _find(_STATED_EPOCH, description):
        return int(stated[1])
    if _find(_BEFORE_CHRIST, description) and _find(_SIGNED_YEARS, description):
        return None
    bare = _find(AGE_UNITS, description) and re.search(_BARE_AGE_UNIT, description.strip())
    named = (year for words, year in _EPOCHS.items() if _find(words, description))
    return next(named, _PRESENT if bare else None)


def to_years(ages: np.ndarray, description: str, epoch: float) -> np.ndarray:
    """The years of ages that count back from ``epoch``, in the unit that ``description`` names."""
    unit = next((n for words, n in YEARS_PER_UNIT.items() if _find(words, description)), 1.0)
    elapsed = unit * ages.astype(float)
    # Some models, such as TraCE-21ka, write the past as negative "ka BP".
    past_is_negative = elapsed.size and np.median(elapsed) < -_LONGEST_SCENARIO
    return epoch + elapsed if past_is_negative else epoch - elapsed


def _find(words: str, description: str) -> re.Match[str] | None:
    description = re.sub(_MOVING_AVERAGE, " ", description.lower())
    # NOAA's templates run words together, as in "age_calkaBP".
    parted = re.sub(r"^age|cal(?=[kmyb])|(?=b\.?p\b|b2k)|[\W_]+", " ", description)
    return re.search(rf"\b(?:{words})\b", parted)
