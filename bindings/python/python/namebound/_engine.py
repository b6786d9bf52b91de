"""The engine and its sources, over the native module."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

from . import _namebound as native
from ._types import Alternative, Answer, Entity, EntitySource, Finding, Link, Report, Rows, Turn

_T = TypeVar("_T", Alternative, Answer, Entity, Finding, Link)


class Source:
    """An opened database, manual, project or list. It follows changes, and threads can share it."""

    def __init__(self, current: Callable[[], native.Source]) -> None:
        """Use `Engine.open` or `Engine.open_entities`."""
        self._current = current

    @property
    def language(self) -> str:
        """The language of the code that is written for it."""
        return str(json.loads(self._current().header())[0])

    @property
    def properties(self) -> dict[str, str]:
        """Facts about the whole, such as a database's `dialect`."""
        return dict(json.loads(self._current().header())[1])

    @property
    def warnings(self) -> list[str]:
        """What could not be read."""
        return list(json.loads(self._current().header())[2])

    def entities(self) -> list[Entity]:
        """Its entities, as `Engine.open_entities` takes them."""
        return [
            _make(Entity, line, links=[_make(Link, link) for link in line["links"]])
            for line in json.loads(self._current().entities())
        ]


class Engine:
    """Writes and checks code. Make one, and share it between threads: its calls release the GIL.

    It reads the settings file `config`, or else the user's, and then the environment. Any setting
    may be given by its name, as in `Engine(size="small", limits={"run_rows": 50})`. With
    `progress`, a download shows itself on standard error.
    """

    def __init__(
        self,
        *,
        config: str | os.PathLike[str] | None = None,
        progress: bool = True,
        **settings: object,
    ) -> None:
        self._native = native.Engine(config, _to_json(settings), progress)

    def open(self, source: str | EntitySource, **options: object) -> Source:
        """Opens `PLUGIN:LOCATION`, such as `sql:shop.db`, or a source of your own.

        `options` are the plugin's, as in `dialect="postgres"` or `exclude=["audit*", "tmp"]`.
        """
        if isinstance(source, str):
            named = {name: _texts(value) for name, value in options.items() if value is not None}
            opened = self._native.open(source, json.dumps(named))
            return Source(lambda: opened)
        if options or not isinstance(source, EntitySource):
            raise TypeError('open takes text such as "sql:shop.db", or an EntitySource alone')
        return Source(_Follower(self._native, source).current)

    def open_entities(
        self,
        language: str,
        entities: Iterable[Entity | Mapping[str, Any]],
        properties: Mapping[str, str] | None = None,
    ) -> Source:
        """Opens entities of your own, parents first. A mapping has the fields of an `Entity`."""
        lines = _to_json(list(entities))
        opened = self._native.open_entities(language, lines, _to_json(properties or {}), None)
        return Source(lambda: opened)

    def generate(
        self,
        source: Source,
        request: str,
        *,
        history: Iterable[Turn | Mapping[str, str]] = (),
        place: str | None = None,
        folder: str | os.PathLike[str] | None = None,
        on_draft: Callable[[str], object] | None = None,
    ) -> Answer:
        """Writes code for a request. For Python, that is a `def` line with its docstring.

        With the earlier turns as `history`, oldest first, it may be a follow-up about a database.
        `place` is where the code belongs, such as `app/orders.py::Cart.total` or the utility `tar`.
        `folder` is where a shell command would run, and no other is read. `on_draft` is shown the
        unchecked code as it grows. An exception from it cancels the request, as Ctrl-C does.
        """
        turns = _to_json(list(history))
        line = json.loads(
            self._native.generate(_current(source), request, place, folder, on_draft, turns)
        )
        others = [_make(Alternative, other) for other in line["alternatives"]]
        return _make(Answer, line, alternatives=others)

    def check(
        self, source: Source, code: str, *, file: str | os.PathLike[str] | None = None
    ) -> Report:
        """Finds every name in `code` that the source lacks. It needs no model, and runs nothing.

        `file` is where the code belongs, for relative imports.
        """
        report = json.loads(self._native.check(_current(source), code, file))
        return Report(
            problems=[_make(Finding, found) for found in report["problems"]],
            warnings=[_make(Finding, found) for found in report["warnings"]],
        )

    def run(
        self,
        source: Source,
        code: str,
        *,
        max_rows: int | None = None,
        timeout: float | None = None,
    ) -> Rows:
        """Runs one `SELECT` on a `sql:` source, read-only, by default for 1,000 rows and 10 s."""
        return Rows(*self._native.run(_current(source), code, max_rows, timeout))

    def pull(self, language: str) -> None:
        """Downloads and converts a language's model now, so that no request needs the network."""
        self._native.pull(language)


class _Follower:
    """Opens a source of the program's own again whenever it says that it has changed."""

    def __init__(self, engine: native.Engine, source: EntitySource) -> None:
        self._engine = engine
        self._source = source
        self._lock = threading.RLock()
        self._opened: native.Source | None = self._open()

    def current(self) -> native.Source:
        with self._lock:
            if self._opened is None or self._source.has_changed():
                # If reading fails, the old names must not be used, and the next call tries again.
                self._opened = None
                self._opened = self._open()
            return self._opened

    def _open(self) -> native.Source:
        source = self._source
        return self._engine.open_entities(
            source.language,
            _to_json(list(source.entities())),
            _to_json(source.properties()),
            lambda request: [
                (entity, text, value) for entity, text, value in source.lookup(request)
            ],
        )


def _current(source: Source) -> native.Source:
    if not isinstance(source, Source):
        raise TypeError(f"the source is a {type(source).__name__}; give it to Engine.open first")
    return source._current()


def _make(kind: type[_T], line: Mapping[str, Any], **given: Any) -> _T:
    known = {field.name: line[field.name] for field in fields(kind) if field.name in line}
    return kind(**{**known, **given})


def _texts(option: object) -> list[str]:
    if isinstance(option, (list, tuple)):
        return [text for part in option for text in _texts(part)]
    return [str(option).lower() if isinstance(option, bool) else str(option)]


def _to_json(value: object) -> str:
    def plain(other: object) -> object:
        if isinstance(other, (Entity, Link, Turn)):
            return vars(other)
        if isinstance(other, Mapping):
            return dict(other)
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        raise TypeError(
            f"a {type(other).__name__} cannot be a setting, a turn or a part of an entity"
        )

    return json.dumps(value, default=plain)
