"""Write and check SQL, shell and Python, using only names that exist."""

from ._engine import Engine, Source
from ._namebound import VERSION as __version__
from ._types import (
    Alternative,
    Answer,
    Entity,
    EntitySource,
    Error,
    Finding,
    Link,
    Match,
    Report,
    Rows,
    Turn,
)

__all__ = [
    "Alternative",
    "Answer",
    "Engine",
    "Entity",
    "EntitySource",
    "Error",
    "Finding",
    "Link",
    "Match",
    "Report",
    "Rows",
    "Source",
    "Turn",
    "__version__",
]
