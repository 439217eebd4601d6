"""What this machine can spare, heeding the limits of containers (Linux's control groups)."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_PROCESS = Path("/proc/self")
# By version: the files of the limit and the use, and the prefix of a whole group's statistics.
_MEMORY_FILES = [
    ("memory.max", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
]


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, _cpu_quota()))


def available_memory() -> int:
    """Bytes that this process can still take."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    allowances = [int(psutil.virtual_memory().available), *_memory_allowances(used.rss)]
    if hasattr(psutil, "RLIMIT_AS"):
        address_space, _ = process.rlimit(psutil.RLIMIT_AS)
        if address_space != psutil.RLIM_INFINITY:
            allowances.append(address_space - used.vms)
    return max(0, min(allowances))


@cache
def _cpu_quota() -> float:
    """In cores."""
    quotas = [math.inf]
    for group in _groups("cpu"):
        for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:
            with suppress(OSError, ValueError, ZeroDivisionError):  # none is "max", or -1
                quota, period = " ".join((group / name).read_text() for name in names).split()
                quotas.append(int(quota) / int(period))
    return min(quota for quota in quotas if quota > 0)


def _memory_allowances(own_use: int) -> Iterator[int]:
    for group in _groups("memory"):
        for limit_file, use_file, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):  # no limit is "max"
                limit, use = int((group / limit_file).read_text()), own_use
                with suppress(OSError, ValueError, KeyError):  # cached files give way
                    counts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                    files = (int(counts[f"{prefix}{kind}_file"]) for kind in ("active", "inactive"))
                    use = int((group / use_file).read_text()) - sum(files)
                yield limit - use


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's groups, and of all that enclose them: any may set a limit."""
    with suppress(OSError, ValueError):
        memberships = (line.split(":", 2) for line in _lines("cgroup"))
        # The one group of version 2 names no controller.
        groups = {name: Path(path) for _, names, path in memberships for name in names.split(",")}
        for mount in _lines("mountinfo"):
            place, _, system = (part.split() for part in mount.partition(" - "))
            is_version_1 = system[0] == "cgroup" and controller in system[-1].split(",")
            group = groups.get(controller if is_version_1 else "")
            if group and (is_version_1 or system[0] == "cgroup2"):
                root, folder = place[3:5]
                inner = group.relative_to(root) if group.is_relative_to(root) else Path()
                yield from (Path(folder, part) for part in (inner, *inner.parents))


def _lines(name: str) -> list[str]:
    return os.fsdecode((_PROCESS / name).read_bytes()).splitlines()
