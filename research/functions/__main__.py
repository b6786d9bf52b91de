"""`python3 -m research.functions FOLDER` writes `functions.jsonl` and the sources that it names.

Each function with a docstring that nothing else in its project names is an example. All of them are
taken out of the project's copy, so their prompts share the rest. `calls.jsonl` is a sample of those
that call what is left, for a retriever over a model that reads slowly.
"""

import argparse
import ast
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path

from ..judge.python.source import Function, definitions

PROJECTS = Path(__file__).parent / "projects"
CALLS_STRIDE = 6


def used_names(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr


def examples(project: Path, folder: Path) -> Iterator[dict[str, str]]:
    """Writes the project's copy under `folder`, and gives the functions that the copy lacks."""
    texts = {path.name: path.read_text("utf-8") for path in sorted(project.glob("*.py"))}
    used = {name for text in texts.values() for name in used_names(ast.parse(text))}
    copy = folder / project.name / project.name
    copy.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        lines = text.splitlines(keepends=True)
        taken: set[int] = set()
        for dotted, node in definitions(ast.parse(text)):
            if node.name in used:
                continue
            start = min(it.lineno for it in [node, *node.decorator_list]) - 1
            taken.update(range(start, node.end_lineno or start))
            place = f"{project.name}/{name}::{dotted}"
            request = "".join(lines[start : node.body[0].end_lineno])
            yield {
                "source": f"python:{{folder}}/{project.name}",
                "request": textwrap.dedent(request).rstrip(),
                "place": place,
                "code": textwrap.dedent(Function(place, text).body).rstrip(),
            }
        kept = "".join(line for at, line in enumerate(lines) if at not in taken)
        (copy / name).write_text(kept, "utf-8")


def calls_project(example: dict[str, str], folder: Path) -> bool:
    project = example["place"].partition("/")[0]
    text = "".join(path.read_text("utf-8") for path in (folder / project).rglob("*.py"))
    return any(f"def {name}(" in text for name in used_names(ast.parse(example["code"])))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m research.functions", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    found = [it for project in sorted(PROJECTS.iterdir()) for it in examples(project, folder)]
    calls = [it for it in found if calls_project(it, folder)][::CALLS_STRIDE]
    for name, part in [("functions.jsonl", found), ("calls.jsonl", calls)]:
        (folder / name).write_text("".join(json.dumps(it) + "\n" for it in part))
        print(f"{name} has {len(part)} examples")


if __name__ == "__main__":
    main()
