"""Write the packed arrays of a certificate, which `Field.array` reads."""

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.fields import Proof


def packed_array(numbers: ArrayLike) -> Proof:
    """Bulky 32-bit integers as JSON: all lowest bytes, then the next, …; deflated; base64."""
    planes = np.ascontiguousarray(numbers, "<i4").reshape(-1, 1).view(np.uint8).T
    data = zlib.compress(planes.tobytes(), 6 if planes.size < 2**22 else 1)
    return {"count": planes.shape[1], "data": base64.b64encode(data).decode()}
