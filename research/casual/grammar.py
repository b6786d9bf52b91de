"""Rules that write a request and its command side by side.

A line is `REQUEST ;; REQUEST => COMMAND`. In a request, `{a|b}` is a choice. On either side,
`<name>` is a slot of the scene, or a phrase that lines starting with `name: ` define. It is filled
once for each example, with words on the left and with code on the right. A line that starts with
`3* ` is used three times as often.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .scene import Scene

LINE = re.compile(r"(?:(\w+): )?(?:(\d+)\* )?(.*?)(?: => (.*))?")
CHOICE = re.compile(r"\{([^{}]*)\}")
REFERENCE = re.compile(r"<([a-z]+\d?(?:\.[a-z.0-9]+)?)>")
COMMAND = "command"


@dataclass(frozen=True)
class Rule:
    requests: list[str]
    code: str


@dataclass(frozen=True)
class Grammar:
    rules: dict[str, list[Rule]]

    @classmethod
    def read(cls, folder: Path) -> "Grammar":
        rules: dict[str, list[Rule]] = defaultdict(list)
        for file in sorted(folder.glob("*.txt")):
            for line in file.read_text().splitlines():
                if line and not line.startswith("#") and (parts := LINE.fullmatch(line)):
                    name, weight, requests, code = parts.groups()
                    rule = Rule(requests.split(" ;; "), code or "")
                    rules[name or COMMAND] += [rule] * int(weight or 1)
        return cls(dict(rules))

    def commands(self, rng: random.Random) -> Iterator[Rule]:
        """Every command in a random order, over and over."""
        while True:
            yield from rng.sample(self.rules[COMMAND], len(self.rules[COMMAND]))

    def expand(self, rule: Rule, scene: Scene) -> tuple[str, str]:
        def filled(name: str) -> tuple[str, str]:
            if name in self.rules and name not in scene.filled:
                scene.filled[name] = self.expand(scene.rng.choice(self.rules[name]), scene)
            return scene.fill(name)

        request = scene.rng.choice(rule.requests)
        while CHOICE.search(request):
            request = CHOICE.sub(lambda it: scene.rng.choice(it[1].split("|")), request)
        request = REFERENCE.sub(lambda it: filled(it[1])[0], request)
        return " ".join(request.split()), REFERENCE.sub(lambda it: filled(it[1])[1], rule.code)
