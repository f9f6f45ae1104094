"""The emulator that is set up like the CANN in use, so that the two can be compared."""

from __future__ import annotations

from .loader import active_toolkit


def emulator_counterpart(soc: str) -> dict[str, str] | None:
    """Return the variables that emulate this chip and release. None if that is what runs."""
    toolkit = active_toolkit()
    if toolkit.install.is_emulator:
        return None
    return {
        "PYACL_GATHER_BACKEND": "emulator",
        "PYACL_GATHER_SOC": soc,
        # The releases in between go by what their runtime has.
        "PYACL_GATHER_RELEASE": "9" if toolkit.has("aclrtGetDeviceInfo") else "8.1",
        "ASCEND_RT_VISIBLE_DEVICES": "0",  # The user's may name a device that the emulator lacks.
    }
