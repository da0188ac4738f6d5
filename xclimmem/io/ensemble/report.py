"""What `ensemble` has to tell of the runs that it was given."""

from dataclasses import dataclass, field

from xclimmem.core.text import visible
from xclimmem.io.ensemble.labels import natural


@dataclass
class Report:
    """``notes`` are its lines, and ``faults`` the whole errors of the files that are of no use."""

    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def note(self, line: str) -> None:
        self.notes.append(line)

    def unusable(self, source: str, error: Exception) -> None:
        self.faults.append(visible(f"in {source}: {error}", keep="\n"))
        self.note(f"left out: {source}: {' '.join(str(error).splitlines()[:1])}")

    def lines(self) -> list[str]:
        return sorted(set(map(visible, self.notes)), key=natural)
