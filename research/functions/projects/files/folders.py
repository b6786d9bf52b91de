import csv
import hashlib
import json
from pathlib import Path

IMAGE_SUFFIXES = {".png", ".jpg", ".gif"}
UNITS = ["B", "KB", "MB", "GB"]
BACKUP_SUFFIX = ".bak"
FORBIDDEN = '<>:"/|?*'


def files_in(folder: Path) -> list[Path]:
    """All files under a folder, at any depth."""
    return [path for path in folder.rglob("*") if path.is_file()]


def size_of(path: Path) -> int:
    """A file's size in bytes."""
    return path.stat().st_size


def is_image(path: Path) -> bool:
    """Whether the suffix is that of an image, in any case."""
    return path.suffix.lower() in IMAGE_SUFFIXES


def folder_size(folder: Path) -> int:
    """The bytes of all files under the folder."""
    return sum(size_of(path) for path in files_in(folder))


def biggest(folder: Path, count: int) -> list[Path]:
    """Return the largest files, largest first."""
    return sorted(files_in(folder), key=size_of, reverse=True)[:count]


def count_by_suffix(folder: Path) -> dict[str, int]:
    """How many files have each suffix."""
    counts: dict[str, int] = {}
    for path in files_in(folder):
        counts[path.suffix] = counts.get(path.suffix, 0) + 1
    return counts


def backup_path(path: Path) -> Path:
    """The same path with the backup suffix added to its name."""
    return path.with_name(path.name + BACKUP_SUFFIX)


def safe_name(name: str) -> str:
    """Put an underscore in place of each forbidden character."""
    return "".join("_" if character in FORBIDDEN else character for character in name)


def human_size(size: float) -> str:
    """A size with one decimal in the largest unit that fits, as in "1.5 KB"."""
    for unit in UNITS[:-1]:
        if size < 1024:
            return f"{size:.1f} {unit}"
        size /= 1024
    return f"{size:.1f} {UNITS[-1]}"


def checksum(path: Path) -> str:
    """The SHA-256 of a file, in hexadecimal."""
    return hashlib.sha256(path.read_bytes()).hexdigest()


def digest(secret: str, salt: str) -> str:
    """The hex SHA-256 of the salt followed by the secret."""
    return hashlib.sha256((salt + secret).encode()).hexdigest()


def read_rows(path: Path) -> list[dict[str, str]]:
    """Read a CSV file with a header into dictionaries."""
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def useful_lines(path: Path) -> list[str]:
    """The stripped lines of a file that are not empty."""
    lines = [line.strip() for line in path.read_text().splitlines()]
    return [line for line in lines if line]


def store_json(data: dict[str, int], path: Path) -> None:
    """Save data as JSON with an indent of 2, and create the parent folders if needed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, indent=2))


def delete_empty(folder: Path) -> int:
    """Delete the files with no content, and return how many there were."""
    empty = [path for path in files_in(folder) if size_of(path) == 0]
    for path in empty:
        path.unlink()
    return len(empty)


def read_or(path: Path, default: str) -> str:
    """The text of a file, or the default if it is missing."""
    if not path.exists():
        return default
    return path.read_text()
