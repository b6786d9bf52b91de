"""`python3 -m research.casual FOLDER`"""

import argparse
import json
import random
import shutil
from pathlib import Path

from .grammar import Grammar
from .scene import Scene

OPENINGS = ["please ", "can you ", "i need to ", "how do I ", "just ", "I want to "]
QUESTIONS = ("what", "which", "who", "when", "where", "how", "is ", "are ", "does", "do ", "any")


def typed(request: str, rng: random.Random) -> str:
    """The request with one of the habits that people type with."""
    habit = rng.random()
    if habit < 0.1:
        return request + "?" if request.startswith(QUESTIONS) else request + " please"
    if habit < 0.17 and request.startswith(("show", "list", "delete", "make", "copy", "move")):
        return rng.choice(OPENINGS) + request
    first = request.split()[0]
    return request[0].upper() + request[1:] if habit > 0.9 and first.isalpha() else request


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m research.casual", description=__doc__)
    parser.add_argument("folder", type=Path, help="gets casual.jsonl and casual-folders")
    parser.add_argument("--count", type=int, default=2100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    grammar = Grammar.read(Path(__file__).with_name("rules"))
    folders = options.folder / "casual-folders"
    shutil.rmtree(folders, ignore_errors=True)
    lines = []
    for number, rule in zip(range(options.count), grammar.commands(rng), strict=False):
        scene = Scene(rng)
        request, code = grammar.expand(rule, scene)
        scene.write(folders / str(number), needs_git="git " in code)
        folder = f"{folders.name}/{number}"
        lines.append(json.dumps({"request": typed(request, rng), "code": code, "folder": folder}))
    (options.folder / "casual.jsonl").write_text("".join(f"{line}\n" for line in lines))
    print(f"casual.jsonl: {len(lines)} examples")


if __name__ == "__main__":
    main()
