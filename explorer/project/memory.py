"""Says beforehand that a corpus will not fit in memory, and how much of it would."""

from pathlib import Path

from explorer.engine.errors import InputError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class TooLarge(InputError):
    def __init__(self, cause: str, pairs: int) -> None:
        self.cause = cause
        self.pairs = max(1, round(pairs, 2 - len(str(pairs))))  # a sample that would fit, to two figures
        offer = f"A sample of {self.pairs:,} pairs would fit (on the command line, --sample {self.pairs})."
        super().__init__(f"{cause} {offer}")


def machine_memory() -> int:
    import psutil

    total = int(psutil.virtual_memory().total)
    allowed = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.is_file() else ""
    return min(total, int(allowed)) if allowed.isdigit() else total
