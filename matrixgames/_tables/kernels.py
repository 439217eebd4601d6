"""What the sweep kernels share."""

from typing import Any

# No reference counts, which threads would fight over; no licence to reorder sums, which would
# void the bound on rounding.
OPTIONS: dict[str, Any] = {"_nrt": False, "fastmath": {"nnan", "nsz", "contract"}}
