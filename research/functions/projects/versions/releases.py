from dataclasses import dataclass
from datetime import date
from enum import Enum

TAG_PREFIX = "v"
SUPPORT_DAYS = 365


class Channel(Enum):
    NIGHTLY = "nightly"
    BETA = "beta"
    STABLE = "stable"


@dataclass
class Release:
    major: int
    minor: int
    patch: int
    channel: Channel = Channel.STABLE
    published: date | None = None
    yanked: bool = False

    def key(self) -> tuple[int, int, int]:
        """What releases are ordered by."""
        return self.major, self.minor, self.patch

    def dotted(self) -> str:
        """Such as 1.4.2."""
        return f"{self.major}.{self.minor}.{self.patch}"

    def tag(self) -> str:
        """The prefix followed by the dotted version."""
        return TAG_PREFIX + self.dotted()

    @classmethod
    def from_text(cls, text: str) -> "Release":
        """Parse "1.4.2", with or without the tag's prefix."""
        major, minor, patch = text.removeprefix(TAG_PREFIX).split(".")
        return cls(int(major), int(minor), int(patch))

    def next_minor(self) -> "Release":
        """A new release with the minor number raised and the patch reset."""
        return Release(self.major, self.minor + 1, 0)

    def is_newer(self, other: "Release") -> bool:
        """Whether it comes after the other."""
        return self.key() > other.key()

    def is_supported(self, today: date) -> bool:
        """Whether it was published, no longer ago than the support lasts."""
        if self.published is None:
            return False
        return (today - self.published).days <= SUPPORT_DAYS

    def publish(self, today: date) -> None:
        """Set the date and move it to the stable channel."""
        self.published = today
        self.channel = Channel.STABLE

    def file_name(self, project: str) -> str:
        """Such as "my-tool-1.4.2-beta.zip": spaces in the project become hyphens."""
        name = project.replace(" ", "-")
        return f"{name}-{self.dotted()}-{self.channel.value}.zip"

    @property
    def is_preview(self) -> bool:
        """Whether it is anything but stable."""
        return self.channel != Channel.STABLE


def newest_stable(releases: list[Release]) -> Release | None:
    """The highest stable release that is not yanked, or None."""
    stable = [
        release for release in releases if release.channel == Channel.STABLE and not release.yanked
    ]
    if not stable:
        return None
    return max(stable, key=lambda release: release.key())


def changelog_order(releases: list[Release]) -> list[str]:
    """The dotted versions from newest to oldest, leaving out nightlies."""
    shown = [release for release in releases if release.channel != Channel.NIGHTLY]
    shown.sort(key=lambda release: release.key(), reverse=True)
    return [release.dotted() for release in shown]


def yank_major(releases: list[Release], major: int) -> int:
    """Yank all releases of a major version, and return how many that were."""
    count = 0
    for release in releases:
        if release.major == major:
            release.yanked = True
            count += 1
    return count


def newest_by_channel(releases: list[Release]) -> dict[Channel, Release]:
    """The highest release of each channel."""
    best: dict[Channel, Release] = {}
    for release in releases:
        if release.channel not in best or release.key() > best[release.channel].key():
            best[release.channel] = release
    return best
