from dataclasses import dataclass, field


@dataclass
class Song:
    title: str
    artist: str
    seconds: int
    plays: int = 0
    explicit: bool = False
    moods: set[str] = field(default_factory=set)


def clock(seconds: int) -> str:
    """Seconds as minutes and seconds, such as 3:07."""
    return f"{seconds // 60}:{seconds % 60:02d}"
