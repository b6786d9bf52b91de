"""The folder of one example, which gains a file for each slot that is filled."""

import json
import random
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from . import vocabulary as words

# What a request calls something, and what a command does.
Filling = tuple[str, str]

PLAIN_SLOTS: dict[str, Sequence[str]] = {
    "author": words.PEOPLE,
    "event": words.EVENTS,
    "mode": ["600", "640", "644", "664", "700", "750", "755"],
    "newdir": words.NEW_FOLDERS,
    "part": words.NOUNS,
    "port": ["80", "443", "3306", "4000", "5173", "5432", "8888", "9090"],
    "proc": words.PROCESSES,
    "status": ["200", "301", "401", "403", "404", "500", "502"],
    "user": words.USERS,
    "version": ["v0.3", "v1.4.0", "v2.1", "v3", "1.0.2"],
    "word": words.SOUGHT,
    "year": ["2017", "2018", "2020", "2022"],
}
WEB_LINE = '192.0.2.{} - - [04/May/2021:09:15:02 +0000] "GET /{} HTTP/1.1" 200 5120'


class Scene:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.filled: dict[str, Filling] = {}
        self.files: dict[str, str] = {}
        self.taken: set[str] = set()
        self.trunk = rng.choice(["main", "main", "master"])
        self.refs = [f"heads/{self.trunk}"]

    def fill(self, name: str) -> Filling:
        """A digit tells two slots of one kind apart, and what follows a dot is an argument."""
        if name not in self.filled:
            kind, *arguments = name.split(".", 1)
            kind = kind.rstrip("0123456789")
            if kind in PLAIN_SLOTS:
                self.filled[name] = same(self.fresh(PLAIN_SLOTS[kind]))
            else:
                slot: Callable[..., Filling] = getattr(self, f"slot_{kind}")
                self.filled[name] = slot(*arguments)
        return self.filled[name]

    def write(self, folder: Path, needs_git: bool) -> None:
        for _ in range(self.rng.randint(2, 5)):
            self.files[f"{self.stem()}.{self.rng.choice(['odt', 'key', 'dat', 'epub'])}"] = ""
        if needs_git or self.rng.random() < 0.3:
            self.files[".git/HEAD"] = f"ref: refs/heads/{self.trunk}\n"
            self.files[".git/config"] = '[remote "origin"]\n'
            refs = [*self.refs, f"heads/{self.fresh(words.BRANCHES)}"]
            self.files[".git/packed-refs"] = "".join(f"0a refs/{ref}\n" for ref in refs)
        for path, text in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)

    def fresh(self, choices: Sequence[str]) -> str:
        choice = self.rng.choice([it for it in choices if it not in self.taken])
        self.taken.add(choice)
        return choice

    def stem(self) -> str:
        suffix = self.rng.choice(words.SUFFIXES) if self.rng.random() < 0.25 else ""
        return self.fresh(words.NOUNS) + suffix

    def add(self, stem: str, extension: str, text: str = "", noun: str = "file") -> Filling:
        """A file that may lie in a subfolder, and that a request may only describe."""
        name = f"{stem}.{extension}"
        path = f"{self.fresh(words.FOLDERS)}/{name}" if self.rng.random() < 0.2 else name
        self.files[path] = text
        self.taken.add(extension)
        habit = self.rng.random()
        if habit < 0.15 and stem.replace(" ", "").isalpha():
            return f"the {stem.lower()} {self.rng.choice([noun, noun, ''])}", shlex.quote(path)
        said = path if habit > 0.7 else name
        return f'"{said}"' if " " in said and habit > 0.6 else said, shlex.quote(path)

    def slot_file(self) -> Filling:
        stem = self.stem()
        if self.rng.random() < 0.2:
            stem = f"{stem} {self.fresh(words.NOUNS)}".title()
        return self.add(stem, self.rng.choice(words.ANY_KINDS))

    def slot_here(self) -> Filling:
        """A file of the top level, by its name."""
        name = f"{self.stem()}.{self.rng.choice(words.PLAIN_KINDS)}"
        self.files[name] = ""
        return same(name)

    def slot_text(self) -> Filling:
        line = self.rng.choice([*words.PHRASES, "Monday", "Notes"])
        return self.add(self.stem(), self.rng.choice(["txt", "txt", "md"]), f"{line}\n")

    def slot_list(self) -> Filling:
        line = self.rng.choice([*words.PEOPLE, "ann@example.org", "Bea Okafor"])
        return self.add(self.stem(), "txt", f"{line}\n", "list")

    def slot_numbers(self) -> Filling:
        return self.add(self.stem(), "txt", f"{self.rng.randint(1, 900)}\n")

    def slot_pairs(self) -> Filling:
        line = f"{self.rng.choice(words.USERS)} {self.rng.randint(1, 900)}\n"
        return self.add(self.stem(), "txt", line)

    def slot_code(self) -> Filling:
        return self.add(self.fresh(words.PROGRAMS), self.rng.choice(words.CODE_KINDS))

    def slot_script(self) -> Filling:
        return self.add(self.fresh(words.SCRIPTS), "sh", noun="script")

    def slot_log(self) -> Filling:
        event = self.fill("event")[0]
        line = f"2021-05-04 09:15:02 {event} {self.rng.choice(words.PHRASES)}\n"
        return self.add(self.fresh(words.SERVICES), "log", line, "log")

    def slot_weblog(self) -> Filling:
        line = WEB_LINE.format(self.rng.randint(1, 200), self.rng.choice(words.NOUNS))
        return self.add(self.fresh(["hits", "web", "requests", "httpd"]), "log", line, "log")

    def slot_config(self) -> Filling:
        key = self.fresh(list(words.SETTINGS))
        old, new = self.rng.sample(words.SETTINGS[key], 2)
        extension, sign = self.rng.choice([("ini", " = "), ("conf", "="), ("yml", ": ")])
        self.filled |= {"key": same(key), "value": same(new), "setting": (key, key + sign + new)}
        return self.add(self.fresh(words.SERVICES), extension, f"{key}{sign}{old}\n", "config")

    def slot_key(self) -> Filling:
        self.fill("config")
        return self.filled["key"]

    def slot_value(self) -> Filling:
        self.fill("config")
        return self.filled["value"]

    def slot_csv(self) -> Filling:
        return self.table("csv", ",")

    def slot_tsv(self) -> Filling:
        return self.table("tsv", "\t")

    def table(self, extension: str, separator: str) -> Filling:
        roles = ["label", "group", "amount"]
        named = [self.fill(f"field.{role}")[0] for role in roles]
        others = self.rng.sample(["date", "id", "notes", "ref"], self.rng.randint(0, 3))
        columns = self.rng.sample(named + others, len(named + others))
        for role, name in zip(roles, named, strict=True):
            self.filled[f"column.{role}"] = (name, str(columns.index(name) + 1))
        return self.add(self.stem(), extension, separator.join(columns) + "\n", extension)

    def slot_column(self, role: str) -> Filling:
        """A column of the table, which a command knows by its number."""
        self.fill("csv")
        return self.filled[f"column.{role}"]

    def slot_field(self, role: str) -> Filling:
        choices = {"label": words.LABELS, "amount": words.AMOUNTS, "group": list(words.GROUPS)}
        return same(self.fresh(choices[role]))

    def slot_member(self) -> Filling:
        return same(self.rng.choice(words.GROUPS[self.fill("field.group")[0]]))

    def record(self) -> dict[str, object]:
        return {
            self.fill("field.label")[0]: self.rng.choice(words.PEOPLE),
            self.fill("field.group")[0]: self.fill("member")[0],
            self.fill("field.amount")[0]: self.rng.randint(1, 90),
        }

    def slot_object(self) -> Filling:
        return self.add(self.stem(), "json", json.dumps(self.record(), indent=1), "json")

    def slot_nested(self) -> Filling:
        text = json.dumps({self.fill("part")[0]: self.record()}, indent=1)
        return self.add(self.stem(), "json", text, "json")

    def slot_array(self) -> Filling:
        return self.add(self.stem(), "json", json.dumps([self.record()] * 2, indent=1), "json")

    def slot_zip(self) -> Filling:
        return self.add(self.stem(), "zip", noun="zip")

    def slot_tarball(self) -> Filling:
        extension = self.rng.choice(["tar.gz", "tar.gz", "tgz", "tar.xz", "tar.bz2", "tar"])
        return self.add(self.stem(), extension, noun="tarball")

    def slot_gz(self) -> Filling:
        extension = self.rng.choice(["log.gz", "sql.gz", "log.2.gz", "csv.gz"])
        return self.add(self.fresh(words.SERVICES), extension)

    def slot_link(self) -> Filling:
        name = self.fresh(["live", "stable", "active", "default"])
        self.files[name] = ""
        return same(name)

    def slot_dir(self) -> Filling:
        habit = self.rng.random()
        name = self.fresh(words.SPACED_FOLDERS if habit < 0.08 else words.FOLDERS)
        path = f"{self.fresh(words.FOLDERS)}/{name}" if habit > 0.88 else name
        for _ in range(self.rng.randint(1, 2)):
            self.files[f"{path}/{self.stem()}.{self.rng.choice(['odt', 'dat', 'wav'])}"] = ""
        said = self.rng.choice([path, path, path, name, f"the {name} folder", f"{path}/"])
        return said, shlex.quote(path)

    def slot_leaf(self) -> Filling:
        """The last name of the folder, to stand inside quotes."""
        return same(shlex.split(self.fill("dir")[1])[0].split("/")[-1])

    def slot_base(self) -> Filling:
        """What an archive of the folder is called."""
        return same(self.fill("leaf")[0].replace(" ", "-"))

    def kind(self, parents: Sequence[str], family: str) -> Filling:
        """Files of one kind in each of some folders, and the pattern for their names."""
        extension = self.fresh(words.TEXT_KINDS if family == "text" else list(words.KINDS))
        for parent in parents:
            self.files[f"{parent}{self.stem()}.{extension}"] = ""
        self.filled["ext"] = same(extension)
        usual = [f".{extension} files", f".{extension} files", f"{extension} files"]
        return self.rng.choice(usual + words.KINDS[extension] * 2), f"*.{extension}"

    def slot_top(self, family: str = "") -> Filling:
        return self.kind([""] * 3, family)

    def slot_deep(self, family: str = "") -> Filling:
        below = [f"{self.fresh(words.FOLDERS)}/" for _ in range(2)]
        return self.kind(["", *below], family)

    def slot_inside(self, family: str = "") -> Filling:
        return self.kind([shlex.split(self.fill("dir")[1])[0] + "/"] * 3, family)

    def slot_loose(self, family: str = "") -> Filling:
        """Files of one kind that lie together, here or in a folder that the request leaves out."""
        parent = f"{self.fresh(words.FOLDERS)}/" if self.rng.random() < 0.3 else ""
        said, pattern = self.kind([parent] * 3, family)
        return said, parent + pattern

    def slot_newext(self) -> Filling:
        return same(self.fresh(["txt", "old", "markdown", "jpeg", "text", "htm", "yaml", "dat"]))

    def slot_new(self, extension: str = "txt") -> Filling:
        return same(f"{self.fresh([*words.NEW_FILES, *words.NOUNS[:25]])}.{extension}")

    def slot_phrase(self) -> Filling:
        return self.quoted(words.PHRASES)

    def slot_message(self) -> Filling:
        return self.quoted(words.MESSAGES)

    def quoted(self, choices: Sequence[str]) -> Filling:
        text = self.fresh(choices)
        mark = self.rng.choice(['"', '"', "'"])
        return mark + text + mark, text

    def slot_old(self) -> Filling:
        old, new = self.rng.choice(words.SWAPS)
        sign = "|" if "/" in old else "/"
        mark = self.rng.choice(["", "", '"'])
        self.filled["swap"] = (mark + new + mark, f"s{sign}{old}{sign}{new}{sign}g")
        return mark + old + mark, old

    def slot_swap(self) -> Filling:
        """What replaces the old word, and sed's command for that."""
        self.fill("old")
        return self.filled["swap"]

    def slot_n(self) -> Filling:
        number = self.rng.choice([2, 3, 3, 4, 5, 5, 6, 8, 10, 10, 12, 15, 20, 25])
        is_spelled = number in words.NUMBER_WORDS and self.rng.random() < 0.3
        return words.NUMBER_WORDS[number] if is_spelled else str(number), str(number)

    def slot_after(self) -> Filling:
        return same(str(int(self.fill("n")[1]) + 1))

    def slot_from(self) -> Filling:
        return same(str(self.rng.randint(2, 60)))

    def slot_until(self) -> Filling:
        return same(str(int(self.fill("from")[1]) + self.rng.randint(2, 20)))

    def slot_limit(self) -> Filling:
        return same(str(self.rng.choice([30, 40, 75, 100, 120, 250, 500, 1000])))

    def slot_pid(self) -> Filling:
        return same(str(self.rng.randint(200, 9000)))

    def slot_size(self) -> Filling:
        number = self.rng.choice([1, 2, 5, 10, 25, 50, 100, 200, 500])
        code = self.rng.choice("MMMkG")
        units = {"M": [" MB", "MB", "mb", "M", " megs"], "k": [" KB", "k", "kb"], "G": [" GB", "G"]}
        return f"{number}{self.rng.choice(units[code])}", f"{number}{code}"

    def slot_span(self) -> Filling:
        """What follows "the last"."""
        days = self.rng.choice(list(words.SPANS))
        return self.rng.choice(words.SPANS[days]), str(days)

    def slot_age(self) -> Filling:
        """What follows "older than"."""
        said, days = self.slot_span()
        return said if " " in said else f"a {said}", days

    def slot_branch(self) -> Filling:
        name = self.fresh(words.BRANCHES)
        self.refs.append(f"heads/{name}")
        return self.rng.choice([name, name, f"the {name} branch"]), name

    def slot_newbranch(self) -> Filling:
        return same(self.fresh(words.BRANCHES))

    def slot_trunk(self) -> Filling:
        return same(self.trunk)

    def slot_tag(self) -> Filling:
        name = self.fresh(PLAIN_SLOTS["version"])
        self.refs.append(f"tags/{name}")
        return same(name)


def same(text: str) -> Filling:
    return text, text
