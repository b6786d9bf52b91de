from .rules import Person, Right

MAX_REVISIONS = 20


class Denied(Exception):
    pass


class Document:
    def __init__(self, author: Person, text: str = "") -> None:
        self.author = author
        self.text = text
        self.locked = False
        self.revisions: list[str] = []
        self.grants: dict[str, set[Right]] = {}

    def permits(self, person: Person, right: Right) -> bool:
        """Whether the person is the author or was granted the right."""
        return person == self.author or right in self.grants.get(person.login, set())

    def grant(self, person: Person, right: Right) -> None:
        """Give a person a right, in addition to any that they have."""
        self.grants.setdefault(person.login, set()).add(right)

    def view(self, person: Person) -> str:
        """Return the text, or raise Denied if the person may not read it."""
        if not self.permits(person, Right.READ):
            raise Denied(person.login)
        return self.text

    def edit(self, person: Person, text: str) -> None:
        """Keep the old text as a revision and set the new one. Raise Denied without the right to write."""
        if not self.permits(person, Right.WRITE):
            raise Denied(person.login)
        self.revisions.append(self.text)
        self.text = text

    def revert(self) -> bool:
        """Restore the last revision. Return False if there is none."""
        if not self.revisions:
            return False
        self.text = self.revisions.pop()
        return True

    def writers(self) -> list[str]:
        """The sorted logins that were granted the right to write."""
        logins = [login for login, rights in self.grants.items() if Right.WRITE in rights]
        return sorted(logins)

    def may_unlock(self, person: Person) -> bool:
        """Staff and the author may, unless they are suspended."""
        if person.suspended:
            return False
        return person.is_staff() or person == self.author

    def revoke(self, person: Person) -> None:
        """Take away all of a person's rights, if they have any."""
        self.grants.pop(person.login, None)

    def toggle_lock(self) -> bool:
        """Flip the lock and return its new state."""
        self.locked = not self.locked
        return self.locked

    def word_count(self) -> int:
        """The number of words in the text."""
        return len(self.text.split())

    def heading(self) -> str:
        """The first line without leading "#" and spaces, or "Untitled" if the text is empty."""
        if not self.text:
            return "Untitled"
        return self.text.splitlines()[0].lstrip("# ")

    def compact(self) -> None:
        """Discard all but the newest revisions, up to the maximum."""
        self.revisions = self.revisions[-MAX_REVISIONS:]


def readable(documents: list[Document], person: Person) -> list[Document]:
    """The documents that a person may read."""
    return [document for document in documents if document.permits(person, Right.READ)]


def active_staff(people: list[Person]) -> list[str]:
    """The logins of the staff who are not suspended, in order."""
    logins = [person.login for person in people if person.is_staff() and not person.suspended]
    return sorted(logins)


def members_by_group(people: list[Person]) -> dict[str, list[str]]:
    """For each group, the logins in it."""
    members: dict[str, list[str]] = {}
    for person in people:
        for group in person.groups:
            members.setdefault(group, []).append(person.login)
    return members


def parse_rights(letters: str) -> set[Right]:
    """Turn letters such as "rw" into rights."""
    return {Right(letter) for letter in letters}
