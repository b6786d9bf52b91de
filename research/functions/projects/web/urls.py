import html
from dataclasses import dataclass, field
from urllib.parse import urlencode, urlparse

API_ROOT = "https://api.example.com/v2"
RETRY_STATUSES = {429, 502, 503}
MAX_ATTEMPTS = 4
BASE_DELAY = 0.5
TRUSTED_HOSTS = ["example.com", "example.org"]


def host_of(url: str) -> str:
    """The lower-case host of a URL."""
    return urlparse(url).netloc.lower()


@dataclass
class Response:
    url: str
    status: int
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        """Whether the status is a success."""
        return 200 <= self.status < 300

    def header(self, name: str) -> str | None:
        """The value of a header, whatever the case of its name, or None."""
        for key, value in self.headers.items():
            if key.lower() == name.lower():
                return value
        return None

    def raise_for_status(self) -> None:
        """Raise RuntimeError, with the status in its message, unless the response is ok."""
        if not self.ok:
            raise RuntimeError(f"status {self.status}")

    def should_retry(self, attempt: int) -> bool:
        """Whether the status is worth a retry and the attempts are not used up."""
        return self.status in RETRY_STATUSES and attempt < MAX_ATTEMPTS

    def media_type(self) -> str:
        """The "Content-Type" header up to any semicolon, or "" if it is absent."""
        value = self.headers.get("Content-Type", "")
        return value.split(";")[0].strip()

    def is_server_error(self) -> bool:
        """True for the statuses from 500 to 599."""
        return 500 <= self.status <= 599


def endpoint(resource: str) -> str:
    """The resource under the API's root, with a single slash between them."""
    return API_ROOT.rstrip("/") + "/" + resource.lstrip("/")


def with_query(url: str, parameters: dict[str, str]) -> str:
    """Append the encoded parameters after a "?". With none, return the URL as it is."""
    if not parameters:
        return url
    return f"{url}?{urlencode(parameters)}"


def is_trusted(url: str) -> bool:
    """Whether the URL's host is a trusted one."""
    return host_of(url) in TRUSTED_HOSTS


def backoff(attempt: int) -> float:
    """The base delay, doubled once for each attempt."""
    return BASE_DELAY * 2.0**attempt


def bullet_list(items: list[str]) -> str:
    """An HTML <ul> with an <li> for each item, whose text is escaped."""
    inner = "".join(f"<li>{html.escape(item)}</li>" for item in items)
    return f"<ul>{inner}</ul>"


def image_tag(source: str, caption: str) -> str:
    """Return <img src="..." alt="...">, with the caption escaped."""
    return f'<img src="{source}" alt="{html.escape(caption)}">'


def failed_hosts(responses: list[Response]) -> set[str]:
    """The hosts of the responses that are not ok."""
    return {host_of(response.url) for response in responses if not response.ok}


def bearer_token(headers: dict[str, str]) -> str | None:
    """What follows "Bearer " in the "Authorization" header, or None if it is not of that form."""
    value = headers.get("Authorization", "")
    if not value.startswith("Bearer "):
        return None
    return value[len("Bearer ") :]


def top_level_domain(url: str) -> str:
    """The part of the host after its last dot."""
    return host_of(url).split(".")[-1]


def force_https(url: str) -> str:
    """Replace a leading "http://" with "https://"."""
    if url.startswith("http://"):
        return "https://" + url[len("http://") :]
    return url


def split_by_outcome(responses: list[Response]) -> tuple[list[Response], list[Response]]:
    """The good responses and the others, as two lists."""
    good = [response for response in responses if response.ok]
    bad = [response for response in responses if not response.ok]
    return good, bad
