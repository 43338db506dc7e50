"""Says beforehand that a corpus will not fit in memory, and how much of it would."""

from explorer.engine.errors import InputError


class TooLarge(InputError):
    def __init__(self, cause: str, pairs: int) -> None:
        self.pairs = max(1, round(pairs, 2 - len(str(pairs))))  # a sample that would fit, to two figures
        offer = f"A sample of {self.pairs:,} pairs would fit (on the command line, --sample {self.pairs})."
        super().__init__(f"{cause} {offer}")


def machine_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().total)
