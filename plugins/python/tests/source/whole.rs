//! Functions as a chat model writes them: whole, with their imports and examples.

use crate::language::{Shop, at, method};

#[test]
fn the_body_is_taken_from_whatever_surrounds_it() {
    let shop = Shop::new();
    let body = "if rate:\n    return round_cents(self.size * rate)\nreturn 0";
    let indented = |by: usize| body.replace('\n', &format!("\n{:by$}", ""));
    for code in [
        body.to_owned(),
        format!("        {}", indented(8)),
        format!("def total(self, rate):\n  '''Sum.\n\nMore.'''\n  # Twice\n  {}", indented(2)),
        format!(
            "@cache\ndef total(\n    self, rate: dict[1:2],\n) -> int:  # a\n    {}",
            indented(4)
        ),
        format!(
            "import os\nfrom shop.prices import round_cents\n\nclass Cart(Record):\n    \
             def other(self): frob()\n\n    def total(self, rate):\n        {}\n\n    \
             def last(self): frob()\n\nprint(Cart('me').total(frob))",
            indented(8)
        ),
    ] {
        let rendered =
            shop.text().accept(&method(), &code).unwrap_or_else(|e| panic!("{code}: {e}"));
        assert_eq!((&*rendered.code, &rendered.imports[..]), (body, &[][..]), "{code}");
        assert_eq!(shop.spell(&rendered.entities), "prices.round_cents Cart.size");
    }
}

#[test]
fn an_import_above_the_function_keeps_its_meaning() {
    let shop = Shop::new();
    for (above, call, inside, imports) in [
        ("import json, re", "json.dumps(re.I)", "", "import re"),
        (
            "from collections import Counter, deque",
            "Counter()",
            "from collections import Counter\n",
            "",
        ),
        ("from time import time", "time()", "from time import time\n", ""),
        ("from shop.prices import tax", "tax(1)", "", "from shop.prices import tax"),
        ("from pricing import tax", "tax(1)", "", "from shop.prices import tax"),
        ("from shop.orders import load", "load(1)", "", ""),
        ("import numpy as np", "np.ones(1)", "", "import numpy as np"),
        ("from json import load", "load(1)", "from json import load\n", ""),
        ("from shop.mail import load", "load()", "from shop.mail import load\n", ""),
        ("from outside import Knob", "Knob()", "from outside import Knob\n", ""),
    ] {
        let code = format!("{above}\n\ndef total(self, rate): return {call}");
        let rendered =
            shop.text().accept(&method(), &code).unwrap_or_else(|e| panic!("{code}: {e}"));
        assert_eq!(rendered.code, format!("{inside}return {call}"));
        assert_eq!(rendered.imports.join("; "), imports, "{code}");
    }
}

#[test]
fn sound_code_may_repeat_itself_and_use_a_library_that_the_request_names() {
    let shop = Shop::new();
    let request = at("shop/orders.py::ping", "def ping(url):\n    'Get it thrice, using httpx.'");
    let body = "import httpx\nhttpx.get(url)\nhttpx.get(url)\nhttpx.get(url)";
    assert_eq!(shop.text().accept(&request, body).unwrap().code, body);
    let request =
        at("shop/orders.py::read", "def read(rows):\n    'Read sales.csv, using `rows`.'");
    for body in ["import sales\nreturn sales.frob()", "import rows as it\nreturn it.frob()"] {
        assert!(shop.text().accept(&request, body).is_err(), "{body}");
    }
}

#[test]
fn an_invented_name_is_rejected_wherever_it_comes_from() {
    let shop = Shop::new();
    for (code, cause) in [
        ("def total(self, rate):\n    return self.frob()", "no member `frob`"),
        ("def total(self, ratio):\n    return ratio", "`ratio` is not defined"),
        ("from shop.prices import frob\ndef total(self, rate): frob()", "no member `frob`"),
        ("from helpers import frob\ndef total(self, rate): frob()", "module `helpers`"),
        ("if rate: import helpers\nreturn 1", "module `helpers`"),
        ("def frob(): pass\ndef total(self, rate): frob()", "does not define `frob`"),
        ("def sum_up(self, rate):\n    return 1", "does not define the function `total`"),
        ("def total(self, rate):\n    'Sum.'\n    pass", "does nothing"),
        ("def total(self, rate)\n    return 1", "no colon"),
    ] {
        let error = shop.text().accept(&method(), code).unwrap_err();
        assert!(error.message.contains(cause), "{code}: {error}");
    }
}
