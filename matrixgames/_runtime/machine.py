"""What this machine can spare."""

import os
from contextlib import suppress
from pathlib import Path


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def available_memory() -> int:
    """Bytes that this process can still take, heeding container and address-space limits."""
    import psutil

    allowances = [int(psutil.virtual_memory().available)]
    process = psutil.Process()
    with suppress(OSError, ValueError):
        container = int(Path("/sys/fs/cgroup/memory.max").read_text())
        allowances.append(container - process.memory_info().rss)
    if hasattr(psutil, "RLIMIT_AS"):
        address_space, _ = process.rlimit(psutil.RLIMIT_AS)
        if address_space != psutil.RLIM_INFINITY:
            allowances.append(address_space - process.memory_info().vms)
    return max(0, min(allowances))
