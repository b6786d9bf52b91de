from dataclasses import dataclass
from datetime import date

WIN_POINTS = 3
DRAW_POINTS = 1
RELEGATED = 2


@dataclass
class Match:
    home: str
    away: str
    home_goals: int
    away_goals: int
    played_on: date

    def involves(self, team: str) -> bool:
        """Whether the team played in it."""
        return team in (self.home, self.away)


@dataclass
class Standing:
    team: str
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def points(self) -> int:
        """The points for its wins and draws."""
        return self.wins * WIN_POINTS + self.draws * DRAW_POINTS

    def games(self) -> int:
        """How many matches it has played."""
        return self.wins + self.draws + self.losses

    def note_result(self, scored: int, conceded: int) -> None:
        """Count a win, a draw or a loss."""
        if scored > conceded:
            self.wins += 1
        elif scored == conceded:
            self.draws += 1
        else:
            self.losses += 1

    def is_unbeaten(self) -> bool:
        """Whether it has never lost."""
        return self.losses == 0

    def record_text(self) -> str:
        """The wins, draws and losses with hyphens between them."""
        return f"{self.wins}-{self.draws}-{self.losses}"


def winner(match: Match) -> str | None:
    """The team that scored more, or None for a draw."""
    if match.home_goals > match.away_goals:
        return match.home
    if match.away_goals > match.home_goals:
        return match.away
    return None


def ranking(standings: list[Standing]) -> list[str]:
    """The teams by points, most first, and alphabetically where they are level."""
    ordered = sorted(standings, key=lambda standing: (-standing.points(), standing.team))
    return [standing.team for standing in ordered]


def going_down(standings: list[Standing]) -> list[Standing]:
    """The standings with the fewest points, as many as are relegated."""
    ordered = sorted(standings, key=lambda standing: standing.points())
    return ordered[:RELEGATED]


def goals_for(matches: list[Match], team: str) -> int:
    """All the goals that a team scored, at home or away."""
    goals = 0
    for match in matches:
        if match.home == team:
            goals += match.home_goals
        elif match.away == team:
            goals += match.away_goals
    return goals


def recent(matches: list[Match], team: str, count: int = 5) -> list[Match]:
    """A team's last matches, newest first."""
    own = [match for match in matches if match.involves(team)]
    own.sort(key=lambda match: match.played_on, reverse=True)
    return own[:count]


def team_names(matches: list[Match]) -> list[str]:
    """Every team that appears, sorted."""
    teams = set()
    for match in matches:
        teams.add(match.home)
        teams.add(match.away)
    return sorted(teams)


def scoreline(match: Match) -> str:
    """Format a match like "Ajax 2-1 PSV"."""
    return f"{match.home} {match.home_goals}-{match.away_goals} {match.away}"


def biggest_win(matches: list[Match]) -> Match:
    """The match with the widest margin."""
    return max(matches, key=lambda match: abs(match.home_goals - match.away_goals))


def lead(first: Standing, second: Standing) -> int:
    """By how many points the first is ahead of the second."""
    return first.points() - second.points()


def points_table(standings: list[Standing]) -> dict[str, int]:
    """Return each team's points."""
    return {standing.team: standing.points() for standing in standings}
