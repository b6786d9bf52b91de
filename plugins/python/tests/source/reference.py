"""Print, as JSON, the functions that `ast` finds in a folder of the standard library."""

import ast
import json
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path


def functions(node: ast.AST, prefix: str) -> Iterator[tuple[str, int]]:
    """Yield the qualified name and line of each function under `node`."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield prefix + child.name, child.lineno
            yield from functions(child, f"{prefix}{child.name}.<locals>.")
        elif isinstance(child, ast.ClassDef):
            yield from functions(child, f"{prefix}{child.name}.")
        elif not isinstance(child, ast.expr):
            yield from functions(child, prefix)


def main() -> None:
    """Read the folder that the first argument names, or the whole library."""
    warnings.simplefilter("ignore")
    folder = Path(sysconfig.get_path("stdlib"), *sys.argv[1:])
    files: dict[str, list[tuple[str, int]]] = {}
    for path in folder.rglob("*.py"):
        file = path.relative_to(folder)
        if file.parts[0] in {"site-packages", "dist-packages"}:
            continue
        try:
            tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError):
            continue
        files[file.as_posix()] = list(functions(tree, ""))
    sys.stdout.write(json.dumps([str(folder), files]))


if __name__ == "__main__":
    main()
