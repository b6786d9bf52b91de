from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from pathlib import Path

DELIMITER = "|"
SLOW_MS = 500
RETENTION = timedelta(days=30)


class Level(IntEnum):
    DEBUG = 10
    INFO = 20
    WARNING = 30
    ERROR = 40


@dataclass
class Record:
    at: datetime
    level: Level
    service: str
    message: str
    elapsed_ms: float = 0

    def is_slow(self) -> bool:
        """Whether it took longer than the threshold."""
        return self.elapsed_ms > SLOW_MS

    @classmethod
    def parse(cls, line: str) -> "Record":
        """Read the ISO time, the level's name, the service and the message from a delimited line."""
        at, level, service, message = line.split(DELIMITER)
        return cls(datetime.fromisoformat(at), Level[level], service, message)

    def render(self) -> str:
        """Return "[LEVEL] service: message"."""
        return f"[{self.level.name}] {self.service}: {self.message}"

    def is_expired(self, now: datetime) -> bool:
        """Whether it is older than the retention period."""
        return now - self.at > RETENTION

    def to_row(self) -> str:
        """The ISO time, the service and the message, joined by the delimiter."""
        return DELIMITER.join([self.at.isoformat(), self.service, self.message])


def at_least(records: list[Record], level: Level) -> list[Record]:
    """Keep the records of this level or a more severe one."""
    return [record for record in records if record.level >= level]


def errors_by_service(records: list[Record]) -> dict[str, int]:
    """Count the errors of each service."""
    return dict(Counter(record.service for record in records if record.level == Level.ERROR))


def last_error(records: list[Record]) -> Record | None:
    """The most recent error, or None. The records may be in any order."""
    errors = [record for record in records if record.level == Level.ERROR]
    if not errors:
        return None
    return max(errors, key=lambda record: record.at)


def slow_share(records: list[Record]) -> float:
    """The fraction of the records that are slow. It is 0.0 for an empty list."""
    if not records:
        return 0.0
    slow = [record for record in records if record.is_slow()]
    return len(slow) / len(records)


def slow_services(records: list[Record]) -> list[str]:
    """The services with a slow record, without repeats and sorted."""
    services = {record.service for record in records if record.is_slow()}
    return sorted(services)


def commonest_messages(records: list[Record], n: int = 3) -> list[tuple[str, int]]:
    """Return the n most frequent messages with their counts."""
    return Counter(record.message for record in records).most_common(n)


def since(records: list[Record], now: datetime, minutes: int) -> list[Record]:
    """The records of the last so many minutes."""
    start = now - timedelta(minutes=minutes)
    return [record for record in records if record.at >= start]


def tail(path: Path, count: int) -> list[str]:
    """The last lines of a file, without their line breaks."""
    lines = path.read_text().splitlines()
    return lines[-count:]


def write_messages(records: list[Record], path: Path) -> int:
    """Write each message on a line of its own, and return how many were written."""
    with path.open("w") as file:
        for record in records:
            file.write(record.message + "\n")
    return len(records)


def worst_per_service(records: list[Record]) -> dict[str, float]:
    """The longest elapsed time of each service."""
    worst: dict[str, float] = {}
    for record in records:
        worst[record.service] = max(worst.get(record.service, 0), record.elapsed_ms)
    return worst


def busiest_hour(records: list[Record]) -> int:
    """The hour of the day with the most records."""
    counts = Counter(record.at.hour for record in records)
    return counts.most_common(1)[0][0]
