"""What goes into an engine, and what comes out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Error(Exception):
    """A failure, whose text names the cause and any fix.

    `kind` is `not_found`, `locked`, `invalid`, `unsupported`, `limit`, `refused`, `download`,
    `model` or `other`. Only `locked` and `download` are worth trying again.
    """

    def __init__(self, message: str, kind: str = "other") -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True)
class Link:
    """A reference to another entity, as in `Link("foreign_key", "customers.id")`."""

    kind: str
    target: str
    group: str | None = None
    """Links that share a group act as one, like the columns of a composite key."""
    offset: int | None = None
    """How many entities away the target is, if its name would lead to another."""


@dataclass(frozen=True)
class Entity:
    """One name that code may use, as in `Entity("column", "total", parent="orders")`."""

    kind: str
    name: str
    parent: str | None = None
    """The name of the earlier entity that holds this one."""
    description: str = ""
    aliases: Sequence[str] = field(default_factory=list)
    tags: Sequence[str] = field(default_factory=list)
    values: Sequence[str] = field(default_factory=list)
    """Every value that it takes, where those are few."""
    links: Sequence[Link] = field(default_factory=list)
    properties: Mapping[str, str] = field(default_factory=dict)
    parent_offset: int | None = None
    """How many entities away the parent is, if its name would lead to another."""


@dataclass(frozen=True)
class Turn:
    """An earlier request of a conversation, with the code that was used for it."""

    request: str
    code: str


class Match(NamedTuple):
    """Words of a request that mean a stored value: `Match("shops.city", "lyon", "Lyon")`."""

    entity: str
    text: str
    """The words, exactly as the request has them."""
    value: str


class EntitySource(ABC):
    """A source of your own. Give an instance to `Engine.open`."""

    language: str = "plain"
    """`sql`, `shell`, `python`, `plain` or a plugin's."""

    @abstractmethod
    def entities(self) -> Iterable[Entity | Mapping[str, Any]]:
        """All its entities, parents first."""

    def properties(self) -> Mapping[str, str]:
        """Facts about the whole, such as `{"dialect": "postgres"}`."""
        return {}

    def lookup(self, request: str) -> Iterable[Match]:
        """The stored values that a request mentions, besides those that entities list.

        It is called on a thread other than the caller's, and perhaps on several at once.
        """
        return ()

    def has_changed(self) -> bool:
        """Whether to call `entities` again. It is asked before each use, so it must be quick."""
        return False


@dataclass(frozen=True)
class Alternative:
    """Less likely code for the same request."""

    code: str
    confidence: float
    warnings: list[str]
    imports: list[str]


@dataclass(frozen=True)
class Answer:
    """Code whose names all exist."""

    code: str
    entities: list[str]
    """The names that it uses, each after its parent's: `orders.total`."""
    confidence: float
    """How often such an answer is right, from 0 to 1."""
    warnings: list[str]
    """What the user should be shown."""
    imports: list[str]
    """The statements that must stand before the code."""
    alternatives: list[Alternative]


@dataclass(frozen=True)
class Finding:
    """A problem or a warning. Lines and columns count from 1, and the end is exclusive."""

    message: str
    line: int
    column: int
    end_line: int
    end_column: int
    suggestions: list[str]


@dataclass(frozen=True)
class Report:
    """What is wrong with some code."""

    problems: list[Finding]
    """What is certainly wrong, such as a name that does not exist."""
    warnings: list[Finding]
    """What would run, and is probably not what was meant."""

    @property
    def passes(self) -> bool:
        """Whether there is no problem. There may be warnings."""
        return not self.problems

    def __bool__(self) -> bool:
        """As `passes`, so that `assert engine.check(...)` cannot let a problem through."""
        return self.passes


@dataclass(frozen=True)
class Rows:
    """A query's result. A cell is `None`, an `int`, a `float`, a `Decimal`, a `str` or `bytes`."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool
    """Whether there were more rows than the limit."""

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return iter(self.rows)
