"""The cores and the memory that this process may use, which can be less than the machine has."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def core_count() -> int:
    """The cores that the affinity mask and any container allow, or NUMBA_NUM_THREADS."""
    if (chosen := os.environ.get("NUMBA_NUM_THREADS", "").strip()).isdecimal():
        return max(1, int(chosen))
    from loky import cpu_count

    return int(cpu_count())


def free_memory() -> int:
    """The bytes that this process could take now."""
    import psutil

    return min([psutil.virtual_memory().available, *_room_under_caps()])


def most_memory() -> int:
    """The bytes that this process could take if nothing else were running."""
    import psutil

    return min([psutil.virtual_memory().total, *_room_under_caps()])


def _room_under_caps() -> Iterator[int]:
    """What is left under `ulimit -v`, and under the cap of each enclosing control group."""
    import psutil

    process = psutil.Process()
    held = process.memory_info()
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        yield max(1, cap - held.vms)
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controller, path = line.split(":", 2)
        if name := {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller):
            group = Path(path.lstrip("/"))
            for folder in (group, *group.parents):
                with suppress(OSError, ValueError):  # no such file, or "max"
                    yield max(1, int((_GROUPS / controller / folder / name).read_text()) - held.rss)
