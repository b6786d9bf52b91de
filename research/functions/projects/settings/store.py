import json
import os
from pathlib import Path

FALLBACKS = {"host": "localhost", "port": "8080", "debug": "no"}
TRUE_WORDS = ("1", "true", "yes", "on")
ENV_PREFIX = "APP_"
REQUIRED = ["host", "database"]


class ConfigError(Exception):
    pass


class Settings:
    def __init__(self, values: dict[str, str]) -> None:
        self.values = values

    def text(self, key: str) -> str:
        """The value of a key, or else its fallback."""
        return self.values[key] if key in self.values else FALLBACKS[key]

    def flag(self, key: str) -> bool:
        """Whether the key's text is one of the words for true, in any case."""
        return self.text(key).lower() in TRUE_WORDS

    def number(self, key: str) -> int:
        """Return the key's text as an integer, and raise ConfigError if it is not one."""
        try:
            return int(self.text(key))
        except ValueError:
            raise ConfigError(f"{key} is not a number")

    def missing(self) -> list[str]:
        """The required keys that have no value."""
        return [key for key in REQUIRED if key not in self.values]

    def address(self) -> str:
        """The host and the port, joined by a colon."""
        return self.text("host") + ":" + self.text("port")

    def effective(self) -> dict[str, str]:
        """A new dictionary of the fallbacks, overridden by the values."""
        result = dict(FALLBACKS)
        result.update(self.values)
        return result

    def save(self, path: Path) -> None:
        """Write the values to a file as JSON."""
        path.write_text(json.dumps(self.values))

    def section(self, prefix: str) -> dict[str, str]:
        """The values whose keys start with the prefix, with the prefix taken off."""
        return {
            key[len(prefix) :]: value
            for key, value in self.values.items()
            if key.startswith(prefix)
        }

    def unset(self, key: str) -> bool:
        """Delete a key, and tell whether it was there."""
        if key not in self.values:
            return False
        del self.values[key]
        return True

    def changed(self) -> list[str]:
        """Return the sorted keys whose value differs from their fallback."""
        keys = [key for key, value in self.values.items() if value != FALLBACKS.get(key)]
        return sorted(keys)

    @classmethod
    def read(cls, path: Path) -> "Settings":
        """Load settings from a JSON file. A file that does not exist gives empty settings."""
        if not path.exists():
            return cls({})
        return cls(json.loads(path.read_text()))

    def as_lines(self) -> str:
        """One "key=value" line for each value, sorted by key."""
        return "\n".join(f"{key}={value}" for key, value in sorted(self.values.items()))


def parse_pairs(content: str) -> dict[str, str]:
    """Parse "key = value" lines, skipping blank lines and those that start with "#"."""
    result = {}
    for line in content.splitlines():
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        key, value = line.split("=", 1)
        result[key.strip()] = value.strip()
    return result


def from_environment(key: str) -> str | None:
    """The environment variable named by the prefix and the upper-case key, if it is set."""
    return os.environ.get(ENV_PREFIX + key.upper())


def require(settings: Settings) -> None:
    """Raise ConfigError for the first required key that is absent."""
    for key in REQUIRED:
        if key not in settings.values:
            raise ConfigError(key)
