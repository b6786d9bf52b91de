from collections import Counter

QUORUM = 10
STARS = range(1, 6)


class PollClosed(Exception):
    pass


class Poll:
    def __init__(self, question: str, options: list[str]) -> None:
        self.question = question
        self.options = options
        self.ballots: dict[str, str] = {}  # From voter to option.
        self.closed = False

    def tally(self) -> Counter[str]:
        """The votes for each option."""
        return Counter(self.ballots.values())

    def vote(self, voter: str, option: str) -> None:
        """Record a vote. Raise PollClosed after closing, and ValueError for an unknown option."""
        if self.closed:
            raise PollClosed(self.question)
        if option not in self.options:
            raise ValueError(option)
        self.ballots[voter] = option

    def has_quorum(self) -> bool:
        """Whether enough people voted."""
        return len(self.ballots) >= QUORUM

    def leader(self) -> str | None:
        """The option with the most votes, or None if nobody voted."""
        if not self.ballots:
            return None
        return self.tally().most_common(1)[0][0]

    def percent_for(self, option: str) -> float:
        """The option's percentage of all votes, to one decimal. With no votes it is 0."""
        if not self.ballots:
            return 0.0
        return round(self.tally()[option] / len(self.ballots) * 100, 1)

    def supporters(self, option: str) -> list[str]:
        """Who voted for an option, in alphabetical order."""
        voters = [voter for voter, choice in self.ballots.items() if choice == option]
        return sorted(voters)

    def ignored_options(self) -> list[str]:
        """The options that got no vote, in their original order."""
        return [option for option in self.options if option not in self.ballots.values()]

    def retract(self, voter: str) -> str | None:
        """Remove a voter's ballot and return its option, or None if they did not vote."""
        return self.ballots.pop(voter, None)

    def finish(self) -> dict[str, int]:
        """Close the poll and return the tally as a plain dictionary."""
        self.closed = True
        return dict(self.tally())

    def has_majority(self, option: str) -> bool:
        """Whether more than half of the votes are for the option."""
        return self.tally()[option] > len(self.ballots) / 2

    def menu(self) -> list[str]:
        """The options numbered from one, as in "1. Yes"."""
        return [f"{number}. {option}" for number, option in enumerate(self.options, 1)]


def star_bar(rating: int) -> str:
    """As many "*" as the rating, padded with "." to five characters."""
    return "*" * rating + "." * (5 - rating)


def mean_rating(ratings: list[int]) -> float | None:
    """The mean of the ratings that are valid stars, or None if none is."""
    valid = [rating for rating in ratings if rating in STARS]
    if not valid:
        return None
    return sum(valid) / len(valid)


def open_questions(polls: list[Poll]) -> list[str]:
    """The questions of the polls that are not closed."""
    return [poll.question for poll in polls if not poll.closed]
