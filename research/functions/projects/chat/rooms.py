from dataclasses import dataclass, field

MAX_LENGTH = 280
HISTORY_SIZE = 50
BANNED_WORDS = {"spam", "scam"}


def handle(name: str) -> str:
    """A name in lower case, without a leading @."""
    return name.lower().lstrip("@")


@dataclass
class Message:
    sender: str
    text: str
    sent_at: float
    pinned: bool = False
    read_by: set[str] = field(default_factory=set)


class Room:
    def __init__(self, topic: str, moderator: str) -> None:
        self.topic = topic
        self.moderator = moderator
        self.members = {moderator}
        self.messages: list[Message] = []

    def enter(self, name: str) -> None:
        """Make someone a member, under their handle."""
        self.members.add(handle(name))

    def kick(self, by: str, name: str) -> None:
        """Remove a member. Raise PermissionError unless the moderator asks."""
        if by != self.moderator:
            raise PermissionError(by)
        self.members.discard(name)

    def say(self, sender: str, text: str, now: float) -> Message:
        """Store and return a message.

        Raises:
            PermissionError: The sender is no member.
            ValueError: The text is blank or longer than the limit.
        """
        if sender not in self.members:
            raise PermissionError(sender)
        if not text.strip() or len(text) > MAX_LENGTH:
            raise ValueError("the text is blank or too long")
        message = Message(sender, text, now)
        self.messages.append(message)
        return message

    def unread(self, member: str) -> int:
        """How many messages of other people the member has not read."""
        return sum(
            1
            for message in self.messages
            if message.sender != member and member not in message.read_by
        )

    def mark_read(self, member: str) -> None:
        """Note that the member has read everything."""
        for message in self.messages:
            message.read_by.add(member)

    def trim(self) -> None:
        """Keep only as many of the last messages as the history holds."""
        self.messages = self.messages[-HISTORY_SIZE:]

    def delete_before(self, cutoff: float) -> None:
        """Delete the messages sent before the cutoff, except those that are pinned."""
        self.messages = [
            message for message in self.messages if message.pinned or message.sent_at >= cutoff
        ]

    def lurkers(self) -> list[str]:
        """The members who never wrote anything, sorted."""
        senders = {message.sender for message in self.messages}
        return sorted(self.members - senders)

    def last_text(self) -> str | None:
        """The text of the newest message, or None in a silent room."""
        if not self.messages:
            return None
        newest = max(self.messages, key=lambda message: message.sent_at)
        return newest.text

    def is_member(self, name: str) -> bool:
        """Whether the name's handle belongs to the room."""
        return handle(name) in self.members

    def transcript(self) -> str:
        """All messages as "sender: text", one on each line."""
        return "\n".join(f"{message.sender}: {message.text}" for message in self.messages)

    def set_topic(self, topic: str) -> None:
        """Change the topic to the stripped text. Raise ValueError if that is empty or over the length limit."""
        topic = topic.strip()
        if not topic or len(topic) > MAX_LENGTH:
            raise ValueError("bad topic")
        self.topic = topic


def mentions(message: Message) -> list[str]:
    """The handles of the words that start with @."""
    return [handle(word) for word in message.text.split() if word.startswith("@")]


def censor(text: str) -> str:
    """Replace each banned word with as many asterisks."""
    words = ["*" * len(word) if word.lower() in BANNED_WORDS else word for word in text.split()]
    return " ".join(words)


def preview(message: Message, width: int) -> str:
    """The text if it fits the width, and otherwise cut so that it fits with a final "~"."""
    if len(message.text) <= width:
        return message.text
    return message.text[: width - 1] + "~"
