# The types that the other helpers share.

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeVar

T = TypeVar("T")

U = TypeVar("U")

R = TypeVar("R", bound=Mapping[str, Any])

Number = Fraction

Number_float = float

Answer = int | float | str
