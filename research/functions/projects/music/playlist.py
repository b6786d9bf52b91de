from collections import Counter

from .songs import Song, clock

MAX_SONGS = 100
HIT_PLAYS = 1000


class PlaylistFull(Exception):
    pass


class Playlist:
    def __init__(self, name: str) -> None:
        self.name = name
        self._songs: list[Song] = []
        self.position = 0

    def duration(self) -> int:
        """The length of all songs, in seconds."""
        return sum(song.seconds for song in self._songs)

    def enqueue(self, song: Song) -> None:
        """Append a song, unless it is there already. Raise PlaylistFull at the maximum size."""
        if song in self._songs:
            return
        if len(self._songs) >= MAX_SONGS:
            raise PlaylistFull(self.name)
        self._songs.append(song)

    def label(self) -> str:
        """The name with the total length on the clock in brackets, as in "Gym (41:05)"."""
        return f"{self.name} ({clock(self.duration())})"

    def skip(self) -> Song:
        """Move to the next song, wrapping round at the end, and return it."""
        self.position = (self.position + 1) % len(self._songs)
        return self._songs[self.position]

    def remove_explicit(self) -> None:
        """Take the explicit songs out."""
        self._songs = [song for song in self._songs if not song.explicit]

    def hits(self) -> list[str]:
        """The titles of the songs with enough plays to be hits, most played first."""
        songs = [song for song in self._songs if song.plays >= HIT_PLAYS]
        songs.sort(key=lambda song: song.plays, reverse=True)
        return [song.title for song in songs]

    def favourite_artist(self) -> str | None:
        """The artist with the most songs here, or None for an empty playlist."""
        if not self._songs:
            return None
        counts = Counter(song.artist for song in self._songs)
        return counts.most_common(1)[0][0]

    def every_mood(self) -> set[str]:
        """The moods of all the songs together."""
        return {mood for song in self._songs for mood in song.moods}

    def in_mood(self, mood: str) -> list[Song]:
        """Return the songs that have this mood. Moods are stored in lower case."""
        return [song for song in self._songs if mood.lower() in song.moods]

    def hours(self) -> float:
        """How many hours it plays, to one decimal."""
        return round(self.duration() / 3600, 1)

    def play(self, title: str) -> None:
        """Count one more play of the song with this title. Raise KeyError if there is none."""
        for song in self._songs:
            if song.title == title:
                song.plays += 1
                return
        raise KeyError(title)

    def mean_length(self) -> float:
        """The average seconds of a song, or 0.0 if there are no songs."""
        if not self._songs:
            return 0.0
        return self.duration() / len(self._songs)


def parse_clock(text: str) -> int:
    """Turn "3:07" into seconds."""
    minutes, seconds = text.split(":")
    return int(minutes) * 60 + int(seconds)


def shortest(playlists: list[Playlist]) -> Playlist:
    """The playlist that is over soonest."""
    return min(playlists, key=lambda playlist: playlist.duration())


def plays_per_artist(songs: list[Song]) -> dict[str, int]:
    """Sum the plays of each artist."""
    totals: dict[str, int] = {}
    for song in songs:
        totals[song.artist] = totals.get(song.artist, 0) + song.plays
    return totals
