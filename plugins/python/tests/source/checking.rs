//! Whole modules, held against their project.

use namebound_entity::{Diagnostics, Grammar, Plugin};
use namebound_python::PythonPlugin;

use crate::Project;

pub const MODELS: &str = r#"
from dataclasses import dataclass, field
from enum import Enum
from typing import ClassVar, NamedTuple

TAX_RATE = 0.2  # Of the net price.

class Status(Enum):
    OPEN = "open"
    PAID = "paid"

class Point(NamedTuple):
    x: int
    y: int = 0

@dataclass
class Line:
    product: str
    count: int = 1
    LIMIT: ClassVar[int] = 9
    def cost(self, rate=1) -> float:
        """The price of all its units."""
        return self.count * rate

@dataclass
class Order:
    lines: list[Line]
    status: "Status | None" = None
    notes: dict[str, Line] = field(default_factory=dict)
    @property
    def title(self) -> str: return "Order"
    @classmethod
    def empty(cls) -> "Order": return cls([])

class Store:
    def __init__(self, first: Order, name=""):
        self.first = first
        self.log = []
    def find(self, key, *, strict=False) -> Order | None: return self.first
    async def fetch(self) -> Order: return self.first

class Outlet(Store):
    def find(self, key, region=None): return self.discount
    def open(self): self.discount = 1

class Missing(KeyError):
    pass
"#;

const OLD: &str = r#"
def current(): pass
def __getattr__(name):
    import warnings
    if name == "Former": return current
    if name in {"Early", "Earlier"}: return globals()["_" + name]
    moved = {"Moved": current}
    found = moved.get(name)
    if found is not None: return found
    raise AttributeError(name)
"#;

const HEAD: &str = "import datetime, json, os\nfrom shop import models\nfrom .models import *\n\
                    async def run(order: Order, store: Store, anything):\n    ";

struct Shop {
    project: Project,
    grammar: Box<dyn Grammar>,
}

impl Shop {
    fn new() -> Self {
        let project = Project::new(&[
            ("shop/__init__.py", ""),
            ("shop/models.py", MODELS),
            ("shop/run.py", "def old(): pass"),
            ("shop/lazy.py", "def __getattr__(name): pass"),
            ("shop/old.py", OLD),
            ("shop/patch.py", "def tag(it): it.colour = 1"),
            ("shop/fast.cpython-311-x86_64-linux-gnu.so", ""),
        ]);
        Self { grammar: PythonPlugin.language().unwrap().bind(&project.open("")).unwrap(), project }
    }

    fn check(&self, file: &str, code: &str) -> Diagnostics {
        self.grammar.diagnose(code, self.project.path(file).to_str()).unwrap()
    }

    /// Each problem as its words, and then its first suggestion.
    fn problems(&self, file: &str, code: &str) -> String {
        let problems = self.check(file, code).problems.into_iter().map(|it| {
            format!("{}>{}", &code[it.bytes], it.suggestions.first().map_or("", String::as_str))
        });
        Vec::from_iter(problems).join(" ")
    }
}

#[test]
fn a_wrong_name_is_found_wherever_the_type_is_known() {
    let shop = Shop::new();
    for (code, expected) in [
        ("return ordr", "ordr>order"),
        ("return f'{TAX_RAT}', Stroe", "TAX_RAT>TAX_RATE Stroe>Store"),
        ("order.linse", "linse>lines"),
        ("order.lines[0].cots()", "cots>cost"),
        ("for n, it in enumerate(sorted(order.lines)): it.cuont", "cuont>count"),
        ("[it.prodcut for key, it in order.notes.items()]", "prodcut>product"),
        ("order.status.vaule, Status.PAYD", "vaule>value PAYD>PAID"),
        ("order.title.uper()", "uper>upper"),
        ("Order.empty().titel", "titel>title"),
        ("it = Store(order); it.frist; it.log.apend(1)", "frist>first apend>append"),
        ("store.find(1).staus; (await store.fetch()).nots", "staus>status nots>notes"),
        ("models.Lien", "Lien>Line"),
        ("json.lods; os.path.jion; datetime.now", "lods>loads jion>join now>"),
        ("from shop.models import Ordr", "Ordr>Order"),
        ("from .modles import Order as it", "modles>models"),
        ("import shop.modles", "modles>models"),
        ("from .old import curent, Former, Earlier, Moved", "curent>current"),
        ("sorted(order.lines[1:], key=lambda it: it.cuont)", "cuont>count"),
        ("for it, _ in zip(order.lines, anything): it.product.strip().uper()", "uper>upper"),
        ("from collections import Countr", "Countr>Counter"),
        ("try: pass\n    except Missing as error: error.agrs", "agrs>args"),
        ("one  # noqa: E501\n    two, '# noqa: F821'", "one> two>"),
        (
            "pass\nit = Order.empty()\nfor line in it.lines: line.cots(it.nots)",
            "cots>cost nots>notes",
        ),
        ("exec(anything, {}); return ordr", "ordr>order"),
        ("print(later); later = 1", "later>"),
        ("[it for it in order.lines]; it", "it>"),
    ] {
        let found = shop.problems("shop/run.py", &format!("{HEAD}{code}"));
        let is_same = |(found, expected): (&str, &str)| found.starts_with(expected);
        let pairs = || found.split(' ').zip(expected.split(' '));
        assert!(
            found.split(' ').count() == expected.split(' ').count() && pairs().all(is_same),
            "{code}: {found}"
        );
    }
}

#[test]
fn arguments_are_held_against_the_signature() {
    let shop = Shop::new();
    for (code, message) in [
        ("store.find()", "the call of `find` lacks the argument `key`"),
        ("store.find(1, 2, 3)", "`find` takes at most 1 positional argument"),
        ("store.find(1, stict=True)", "`find` has no parameter `stict`"),
        ("Store(order, first=order)", "the argument `first` is given twice"),
        ("Store(**anything, nmae=1)", "`Store` has no parameter `nmae`"),
        ("Store.find(1)", "the call of `find` lacks the argument `key`"),
        ("Line()", "the call of `Line` lacks the argument `product`"),
        ("Line('a', 1, 9)", "`Line` takes at most 2 positional arguments"),
        ("Point(y=1)", "the call of `Point` lacks the argument `x`"),
        ("Order.empty(1)", "`empty` takes no positional argument"),
        ("run(order, store)", "the call of `run` lacks the argument `anything`"),
        ("order.title()", "`order.title` is of the class `str`, and cannot be called"),
        ("datetime(2000, 1, 1)", "`datetime` is a module, and cannot be called"),
    ] {
        let problems = shop.check("shop/run.py", &format!("{HEAD}{code}")).problems;
        assert_eq!(Vec::from_iter(problems.iter().map(|it| &it.message)), [message], "{code}");
    }
}

#[test]
fn what_is_right_or_unknown_passes() {
    let shop = Shop::new();
    for code in [
        "anything.whatever(1).more",
        "store.find(*anything); store.find(**anything); store.find(1, 2); store.discount",
        "Order([], notes={}); Status('open'); Missing(1, 2); Point(1)._replace(y=1)",
        "order.colour; order.__dataclass_fields__; order.mine = 1; order.mine",
        "if isinstance(order, os.PathLike): order.fspath",
        "if anything: order = anything\n    order.other",
        "it = []\n    while anything:\n        it.other; it = anything",
        "def inner(): return later\n    later = 1",
        "for it in anything:\n        if it: print(last)\n        last = it",
        "try: unicode\n    except NameError: pass",
        "try: from .gone import it\n    except ImportError: it = None",
        "from .lazy import whatever; from . import fast; import shop.fast; import outside.thing",
        "meant  # noqa: F821",
        "class Meta(type):\n        def one(cls, it): return cls.one(it)",
        "def first[T](it: T) -> T: return it",
        "class Local:\n        size = 1\n        sizes = [it for it in range(size)]",
        "match anything:\n        case Line(count=n) | [n, *_] if n: return n",
        "global made; made = 1; return made, [last := it for it in anything], last",
    ] {
        assert_eq!(shop.problems("shop/run.py", &format!("{HEAD}{code}")), "", "{code}");
    }
    for code in ["from outside import *\nwhatever", "globals().update(a=1)\na", MODELS] {
        assert_eq!(shop.problems("shop/run.py", code), "", "{code}");
    }
}

#[test]
fn the_code_stands_in_for_its_file_wherever_that_is() {
    let shop = Shop::new();
    let code =
        "from .models import Lien\nclass New:\n    def size(self): return self.sise(), old()";
    assert_eq!(shop.problems("shop/run.py", code), "Lien>Line sise>size old>ord");
    assert_eq!(shop.problems("shop/new.py", code), shop.problems("shop/run.py", code));
    assert_eq!(shop.problems("shop/__init__.py", "from . import modles, lazy"), "modles>models");
    let code = "from . import unknown\nfrom shop.models import Lien";
    assert_eq!(shop.problems("../elsewhere.py", code), "Lien>Line");
}

#[test]
fn code_without_a_file_goes_to_the_package_that_its_imports_fit() {
    let project = Project::new(&[
        ("shop/__init__.py", ""),
        ("shop/models.py", MODELS),
        ("shop/mail/__init__.py", ""),
        ("shop/mail/models.py", "class Letter: pass"),
        ("shop/web/__init__.py", ""),
    ]);
    let grammar = PythonPlugin.language().unwrap().bind(&project.open("")).unwrap();
    for (code, expected) in [
        ("from .models import Order, Lien", "Lien"),
        ("from .models import Letter, Order\nfrom ..models import Line", "Order"),
        ("from ..models import Lien", "Lien"),
        ("from .mail import models\nfrom .modles import Order", "modles"),
        ("from .models import Lien", ""),
        ("from ....far import away", ""),
    ] {
        let problems = grammar.diagnose(code, None).unwrap().problems;
        assert_eq!(String::from_iter(problems.into_iter().map(|it| &code[it.bytes])), expected);
    }
}

#[test]
fn bad_syntax_is_a_problem_and_deep_code_is_no_crash() {
    let shop = Shop::new();
    for (code, start) in [("a = 1\nb = = 2", 10), ("a = 1\nb = (2\n", 6)] {
        let problem = shop.check("shop/run.py", code).problems.remove(0);
        assert!(problem.message.starts_with("syntax error"), "{problem:?}");
        assert_eq!(problem.bytes.start, start);
    }
    assert_eq!(shop.problems("shop/run.py", &format!("a = {}1", "1 + ".repeat(1500))), "");
    assert!(shop.grammar.diagnose(&"[".repeat(100_000), None).is_err());
    let cycle = "class A(B.C):\n    class D: pass\nclass B(A.D):\n    class C(A): pass\nA().x";
    shop.check("shop/run.py", cycle);
}
