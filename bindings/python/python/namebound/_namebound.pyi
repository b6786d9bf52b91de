from collections.abc import Callable
from os import PathLike
from typing import Any, final

from typing_extensions import Self

__all__ = ["VERSION", "Engine", "Source"]

VERSION: str

@final
class Source:
    def header(self) -> str: ...
    def entities(self) -> str: ...

@final
class Engine:
    def __new__(cls, config: str | PathLike[str] | None, settings: str, progress: bool) -> Self: ...
    def open(self, name: str, options: str) -> Source: ...
    def open_entities(
        self,
        language: str | None,
        lines: str,
        properties: str,
        lookup: Callable[[str], list[tuple[str, str, str]]] | None,
    ) -> Source: ...
    def generate(
        self,
        source: Source,
        request: str,
        place: str | None,
        folder: str | PathLike[str] | None,
        on_draft: Callable[[str], object] | None,
        history: str,
    ) -> str: ...
    def check(self, source: Source, code: str, file: str | PathLike[str] | None) -> str: ...
    def run(
        self, source: Source, code: str, max_rows: int | None, timeout: float | None
    ) -> tuple[list[str], list[tuple[Any, ...]], bool]: ...
    def pull(self, language: str) -> None: ...
