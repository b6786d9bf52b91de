"""What files, folders, columns and the like are called."""

# As lists, these would take a line for each word.
# ruff: noqa: SIM905

NOUNS = (
    "agenda album atlas billing booking brochure budget campaign catalog chapter checklist clinic "
    "contract course crew dashboard diary digest essay expenses fleet forecast garden glossary "
    "guests handbook harvest inventory itinerary journal lecture ledger lesson lyrics manifest "
    "meeting members menu minutes outline pantry payroll playlist poem proposal recipe register "
    "roadmap roster schedule sensor shipment speech stock summary survey syllabus thesis tickets "
    "timeline transcript vendors warranty weather wishlist workshop"
).split()
SUFFIXES = ["_v2", "-final", "_2019", "-old", "2", "_march", "-draft", "_01", "-new"]
FOLDERS = (
    "assets attachments build client components content dist drafts examples exports fixtures "
    "handouts images imports inbox incoming lib media migrations modules music output packages "
    "papers plugins public receipts recordings results samples scans scratch shared snapshots src "
    "static storage styles templates themes tools uploads videos views Projects Pictures Work"
).split()
SPACED_FOLDERS = ["Tax Forms", "Trip 2018", "old stuff", "Client Work", "My Music", "to print"]
NEW_FOLDERS = (
    "done keep later sorted stash2 unpacked extracted ready review saved spare outbox pile staging "
    "collected snapshot2 sandbox printed restored finished misc"
).split()
NEW_FILES = (
    "all bundle clean combined copy everything export found hits kept latest listing matches "
    "merged out output picked release result snapshot sorted today upload"
).split()
# Each extension, and what else people call such files.
KINDS = {
    "bak": ["backup files"],
    "class": [],
    "css": ["stylesheets ending in .css"],
    "csv": ["csvs", "CSV files"],
    "docx": [],
    "go": [],
    "html": ["HTML files"],
    "jpg": ["jpgs", "jpg photos", "JPGs"],
    "js": ["javascript files"],
    "json": ["JSON files"],
    "log": ["logs"],
    "md": ["markdown files"],
    "mp3": ["mp3s"],
    "mp4": ["mp4s"],
    "orig": [],
    "pdf": ["pdfs", "PDFs"],
    "png": ["pngs", "png images"],
    "py": ["python files"],
    "pyc": [],
    "rs": ["rust files"],
    "sh": ["shell scripts"],
    "sql": [],
    "svg": ["svgs"],
    "swp": [],
    "tmp": ["temp files"],
    "ts": [],
    "txt": ["text files"],
    "xml": [],
    "yml": [],
}
ANY_KINDS = "pdf txt md png docx xlsx mp4 iso sql html".split()
PLAIN_KINDS = "pdf txt md png sql html".split()
CODE_KINDS = "py js go rs c ts".split()
TEXT_KINDS = "css go html js json md py rs sh sql ts txt xml yml".split()
PROGRAMS = "api auth cart client db handler helpers index models parser router utils views".split()
SCRIPTS = "bootstrap cleanup install launch migrate provision publish rotate setup start".split()
SERVICES = "audit cron daemon debug gateway kernel mailer payments proxy queue sync worker".split()
PROCESSES = (
    "apache2 celery chrome dropbox firefox gunicorn java memcached mongod mysqld node postgres "
    "python3 ruby slack spotify sshd vim vlc webpack"
).split()
PEOPLE = "Amir Bea Carlos Dana Elif Femi Greta Hugo Ines Jonas Keiko Lena Marco Noor Priya".split()
USERS = "amir bea carlos dana deploy git hugo jenkins lena postgres www-data".split()
SOUGHT = (
    "FIXME HACK XXX deprecated localhost timeout password api_key console.log lorem copyright "
    "getUser fetchData parse_args logger refund coupon Lisbon banana draft urgent invoice retry "
    "import staging unsubscribe NOTE fooBar max_size"
).split()
EVENTS = (
    "FATAL CRITICAL WARNING NOTICE DEBUG INFO FAILED timeout denied refused exception panic "
    "failed retry OOM disconnected segfault"
).split()
PHRASES = [
    "connection reset",
    "out of memory",
    "permission denied",
    "see you soon",
    "buy more coffee",
    "work in progress",
    "all rights reserved",
    "call the plumber",
    "not found",
]
MESSAGES = ["fix typo", "wip", "add tests", "update docs", "bump version", "first draft", "cleanup"]
BRANCHES = (
    "develop staging experiment redesign hotfix feature/search feature/export fix/header "
    "bugfix/crash release-2 spike new-parser payments i18n"
).split()
SWAPS = [
    ("http://", "https://"),
    ("2019", "2020"),
    ("cat", "dog"),
    ("teh", "the"),
    ("Acme", "Globex"),
    ("localhost", "db.internal"),
    ("oldName", "newName"),
    ("staging", "production"),
    ("foo", "bar"),
    ("load_user", "get_user"),
    ("grey", "gray"),
    ("true", "false"),
]
SETTINGS = {
    "workers": ["2", "8", "16"],
    "retries": ["1", "5"],
    "theme": ["dark", "light"],
    "verbose": ["true", "false"],
    "max_clients": ["50", "200"],
    "host": ["0.0.0.0", "db2"],
    "level": ["info", "warn"],
}
LABELS = "name title customer product employee student item author sku email".split()
AMOUNTS = "price score salary quantity age total weight hours cost rating views units".split()
GROUPS = {
    "country": ["France", "Peru", "Kenya"],
    "status": ["open", "paid", "cancelled"],
    "team": ["Red", "Support", "Design"],
    "category": ["books", "toys", "tools"],
    "color": ["blue", "green", "black"],
    "store": ["Leeds", "Turin", "Austin"],
    "plan": ["free", "pro", "trial"],
}
NUMBER_WORDS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 10: "ten"}
SPANS = {
    1: ["day", "24 hours"],
    2: ["2 days", "two days"],
    3: ["3 days"],
    5: ["5 days"],
    7: ["week", "7 days"],
    10: ["10 days"],
    14: ["2 weeks", "two weeks", "14 days"],
    30: ["month", "30 days"],
    60: ["60 days", "2 months"],
    90: ["90 days", "3 months"],
    180: ["6 months"],
    365: ["year"],
    730: ["2 years"],
}
