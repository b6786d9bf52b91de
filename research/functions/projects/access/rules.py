from dataclasses import dataclass, field
from enum import Enum


class Right(Enum):
    READ = "r"
    WRITE = "w"
    SHARE = "s"


@dataclass
class Person:
    login: str
    groups: set[str] = field(default_factory=set)
    suspended: bool = False

    def is_staff(self) -> bool:
        """Whether they are in the staff group."""
        return "staff" in self.groups
