import re
import string

STOP_WORDS = {"a", "an", "and", "of", "the"}
VOWELS = "aeiou"
WORDS_PER_MINUTE = 200


def tokenize(text: str) -> list[str]:
    """The lower-case words of a text, without punctuation."""
    return re.findall(r"[a-z']+", text.lower())


def squeeze(text: str) -> str:
    """Trim a text and turn each run of white space into one space."""
    return " ".join(text.split())


def word_counts(text: str) -> dict[str, int]:
    """Count how often each word occurs, leaving out the stop words."""
    counts: dict[str, int] = {}
    for word in tokenize(text):
        if word not in STOP_WORDS:
            counts[word] = counts.get(word, 0) + 1
    return counts


def reading_minutes(text: str) -> int:
    """The whole minutes that reading takes, and at least one."""
    minutes = len(tokenize(text)) // WORDS_PER_MINUTE
    return max(1, minutes)


def acronym(phrase: str) -> str:
    """The capitalised first letters of the words that are no stop words."""
    words = [word for word in tokenize(phrase) if word not in STOP_WORDS]
    return "".join(word[0].upper() for word in words)


def count_vowels(text: str) -> int:
    """Return the number of vowels, in either case."""
    return sum(1 for letter in text.lower() if letter in VOWELS)


def is_palindrome(text: str) -> bool:
    """Whether the letters read the same backwards, ignoring case and everything else."""
    letters = [letter for letter in text.lower() if letter.isalpha()]
    return letters == letters[::-1]


def longest_word(text: str) -> str:
    """The longest word, or an empty string if there is none."""
    return max(tokenize(text), key=len, default="")


def strip_punctuation(text: str) -> str:
    """Remove all punctuation marks."""
    return "".join(letter for letter in text if letter not in string.punctuation)


def snake_case(title: str) -> str:
    """Squeeze the title, lower it, and put underscores for its spaces."""
    return squeeze(title).lower().replace(" ", "_")


def shared_words(first: str, second: str) -> list[str]:
    """The words that both texts have, in alphabetical order."""
    common = set(tokenize(first)) & set(tokenize(second))
    return sorted(common)


def hide_digits(number: str) -> str:
    """Replace all but the last four characters with "#"."""
    return "#" * (len(number) - 4) + number[-4:]


def first_words(text: str, limit: int) -> str:
    """Keep at most `limit` words, and add " [more]" if any were cut."""
    words = text.split()
    if len(words) <= limit:
        return text
    return " ".join(words[:limit]) + " [more]"


def plural(count: int, noun: str) -> str:
    """Give "1 file" or "3 files"."""
    if count == 1:
        return f"{count} {noun}"
    return f"{count} {noun}s"


def numbers_in(text: str) -> list[int]:
    """Return the whole numbers that stand in a text, in order."""
    return [int(digits) for digits in re.findall(r"\d+", text)]


def natural_list(items: list[str]) -> str:
    """Join items as in "a, b and c". One item stands alone, and none gives ""."""
    if len(items) <= 1:
        return "".join(items)
    return ", ".join(items[:-1]) + " and " + items[-1]


def same_text(first: str, second: str) -> bool:
    """Whether two texts are equal once squeezed, whatever their case."""
    return squeeze(first).lower() == squeeze(second).lower()
