//! Written imports, held to what `python3` makes of them.

use std::fs;
use std::process::Command;

use namebound_entity::{ErrorKind, Limits, Plugin, Rendered, Result};
use namebound_python::PythonPlugin;
use namebound_python::edit::Target;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::Project;

const STUB: &str = "def f():\n    pass\n";
const SEND: &str = "def send():\n    return 7\n";
const MAIN: &str = "if __name__ == '__main__':\n    assert f() == 7\n";

/// Gives the function `f` of `file` a body, as `py --write` does.
fn write(project: &Project, file: &str, code: &str) -> Result<Rendered> {
    let function = format!("{}::f", project.path(file).display());
    let target = Target::find(&function, &Limits::default())?;
    let catalog = project.open(target.project().to_str().unwrap());
    let grammar = PythonPlugin.language().unwrap().bind(&catalog)?;
    let body = grammar.text().unwrap().finish(target.request(), &format!("\n    {code}"))?;
    target.write(&catalog, &body, false).map(|_| body)
}

#[track_caller]
fn python(project: &Project, folder: &str, path: &str, arguments: &[&str]) -> String {
    let mut command = Command::new("python3");
    command.arg("-B").args(arguments).current_dir(project.path(folder));
    let output = command.env("PYTHONPATH", path).output().expect("python3 is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Imports `first`, then `module`, whose `f` must give 7.
#[track_caller]
fn call(project: &Project, folder: &str, first: &str, module: &str) {
    let code = format!("import {first}\nfrom {module} import f\nassert f() == 7");
    python(project, folder, "", &["-c", &code]);
}

fn marked(files: &[(&str, &str)]) -> Project {
    Project::new(&[files, &[("pyproject.toml", "")]].concat())
}

fn stub(head: &str) -> String {
    format!("{head}\n{STUB}")
}

fn is_inside(project: &Project, file: &str, statement: &str) -> bool {
    fs::read_to_string(project.path(file)).unwrap().contains(&format!("    {statement}\n"))
}

#[test]
fn an_import_starts_where_the_projects_own_do() {
    let load = "def load(): ...";
    let own = stub("from app.services.users import load");
    let backend = [("backend/app/services/users.py", load), ("backend/app/services/mail.py", SEND)];
    let routes = "backend/app/api/routes.py";
    let with = |files: &[(&str, &str)]| marked(&[&backend, files].concat());
    for (project, statement) in [
        (with(&[(routes, &own)]), "from app.services.mail import send"),
        (
            with(&[(routes, &own), ("backend/__init__.py", "")]),
            "from app.services.mail import send",
        ),
        (
            Project::new(&[backend[0], backend[1], (routes, &own)]),
            "from app.services.mail import send",
        ),
        (
            with(&[(routes, STUB), ("backend/main.py", "import app.api.routes")]),
            "from app.services.mail import send",
        ),
        (
            with(&[(routes, &stub("from ..services.users import load"))]),
            "from ..services.mail import send",
        ),
        (
            with(&[(routes, STUB), ("backend/app/__init__.py", "")]),
            "from ..services.mail import send",
        ),
    ] {
        assert_eq!(write(&project, routes, "return send()").unwrap().imports, [statement]);
        assert!(!is_inside(&project, routes, statement));
        call(&project, "backend", "app", "app.api.routes");
    }
    for (main, folder, module) in
        [("import src.bill.a", "", "src.bill"), ("import bill.a", "src", "bill")]
    {
        let project =
            marked(&[("main.py", main), ("src/bill/a.py", STUB), ("src/bill/b.py", SEND)]);
        let imports = write(&project, "src/bill/a.py", "return send()").unwrap().imports;
        assert_eq!(imports, [format!("from {module}.b import send")]);
        call(&project, folder, module, &format!("{module}.a"));
    }
}

#[test]
fn scripts_import_what_is_beside_them() {
    let test = ("tests/test_a.py", "import tools.mail, tools.paths");
    for (script, other) in [
        (format!("{STUB}{MAIN}"), ("tools/paths.py", "")),
        (format!("import paths\n{STUB}assert f() == 7"), ("tools/paths.py", "")),
        (format!("import paths\n{STUB}{MAIN}"), ("tools/__init__.py", "")),
        (format!("import paths\n{STUB}{MAIN}"), test),
    ] {
        let project = marked(&[
            ("tools/run.py", &script),
            ("tools/mail.py", SEND),
            ("tools/paths.py", ""),
            other,
        ]);
        let imports = write(&project, "tools/run.py", "return send()").unwrap().imports;
        assert_eq!(imports, ["from mail import send"], "{script}");
        python(&project, "", "", &["tools/run.py"]);
    }
    let project =
        marked(&[("main.py", STUB), ("tools/mail.py", &format!("#!/bin/python\n{SEND}"))]);
    assert_eq!(
        write(&project, "main.py", "return send()").unwrap().imports,
        ["from tools.mail import send"]
    );
    call(&project, "", "main", "main");
}

#[test]
fn each_of_two_services_has_its_own_app() {
    let project = marked(&[
        ("a/app/mail.py", "def send(): return 0\ndef foreign(): return 0"),
        ("a/main.py", "import app.mail"),
        ("b/app/mail.py", SEND),
        ("b/app/views.py", STUB),
        ("b/main.py", "import app.views"),
    ]);
    let error = write(&project, "b/app/views.py", "return foreign()").unwrap_err();
    assert!(error.message.contains("not defined"), "{error}");
    write(&project, "b/app/views.py", "return send()").unwrap();
    call(&project, "b", "main", "app.views");
}

#[test]
fn the_public_name_is_preferred_from_outside_its_package() {
    let typed = "import typing\nif typing.TYPE_CHECKING:\n    from ._mail import send";
    for (init, file, module, statement) in [
        ("from ._mail import send", "demo/a.py", "demo.a", "from shop import send"),
        ("from ._mail import *", "demo/a.py", "demo.a", "from shop import send"),
        ("from ._mail import send as post", "demo/a.py", "demo.a", "from shop import post as send"),
        (typed, "demo/a.py", "demo.a", "from shop._mail import send"),
        (
            "from .a import f\nfrom ._mail import send",
            "src/shop/a.py",
            "shop.a",
            "from shop._mail import send",
        ),
    ] {
        let project =
            marked(&[("src/shop/__init__.py", init), ("src/shop/_mail.py", SEND), (file, STUB)]);
        assert_eq!(write(&project, file, "return send()").unwrap().imports, [statement]);
        python(&project, "", "src", &["-c", &format!("from {module} import f; assert f() == 7")]);
    }
}

#[test]
fn an_import_that_could_fail_at_the_top_goes_inside() {
    let mail = |head: &str| format!("{head}\n{SEND}");
    let typed = "import typing\nif typing.TYPE_CHECKING:\n    from app.orders import f";
    for (init, mail, other, is_circular) in [
        ("", mail("from app.orders import f"), "", true),
        ("", mail("from . import other"), "from .orders import f", true),
        ("from .orders import f\nVERSION = 1", mail("from app import VERSION"), "", true),
        ("from .orders import f", mail("from app import other"), "", false),
        ("", mail(typed), "", false),
    ] {
        let project = marked(&[
            ("app/__init__.py", init),
            ("app/orders.py", STUB),
            ("app/mail.py", &mail),
            ("app/other.py", other),
        ]);
        let body = write(&project, "app/orders.py", "return send()").unwrap();
        assert_eq!(is_inside(&project, "app/orders.py", &body.imports[0]), is_circular, "{mail}");
        assert_eq!(body.warnings.iter().any(|it| it.contains("circular")), is_circular);
        for first in ["app.mail", "app.orders"] {
            call(&project, "", first, "app.orders");
        }
    }
    let optional = "try:\n    import absent as fast\nexcept ImportError:\n    pass";
    for (other, code) in
        [(optional, "return fast.x"), (&format!("{SEND}def later():\n"), "return send()")]
    {
        let project = marked(&[("m.py", STUB), ("other.py", other)]);
        assert_eq!(write(&project, "m.py", code).unwrap().warnings.len(), 1);
        python(&project, "", "", &["m.py"]);
    }
    let project =
        marked(&[("tools/run.py", &format!("#!/bin/python\n{STUB}")), ("app/__init__.py", SEND)]);
    assert!(write(&project, "tools/run.py", "return send()").unwrap().warnings[0].contains("path"));
    python(&project, "", "", &["tools/run.py"]);
}

#[test]
fn a_script_is_not_run_by_loading_the_module() {
    let guarded = "if __name__ == '__main__':\n    exit(1)\n";
    for (work, other, is_program) in
        [("exit(1)\n", "", true), ("print()\n", "import job", false), (guarded, "", false)]
    {
        let job = format!("{SEND}{work}");
        let project = marked(&[("m.py", STUB), ("job.py", &job), ("other.py", other)]);
        let body = write(&project, "m.py", "return send()").unwrap();
        assert_eq!(is_inside(&project, "m.py", "from job import send"), is_program, "{job}");
        assert_eq!(body.warnings.iter().any(|it| it.contains("top-level code")), is_program);
        python(&project, "", "", &["m.py"]);
    }
}

#[test]
fn no_import_starts_with_the_name_of_a_standard_module() {
    let project = marked(&[("code/a.py", STUB), ("code/b.py", SEND)]);
    let imports = write(&project, "code/a.py", "return send()").unwrap().imports;
    assert_eq!(imports, ["from b import send"]);
    call(&project, "code", "b", "a");

    let project = marked(&[("m.py", STUB), ("time.py", SEND)]);
    assert!(write(&project, "m.py", "return send()").is_err());
    assert_eq!(fs::read_to_string(project.path("m.py")).unwrap(), STUB);
}

/// Prints the modules of `app` that can be the first to be imported.
const ENTRIES: &str = "
import importlib, sys
for name in sys.argv[1:]:
    for loaded in [it for it in sys.modules if it.startswith('app')]:
        del sys.modules[loaded]
    try:
        importlib.import_module(name)
        print(name)
    except (ImportError, AttributeError):
        pass
";

#[test]
fn whatever_could_be_imported_before_still_can() {
    let names = ["app", "app.a", "app.b", "app.db", "app.db.c", "app.db.d"];
    let file = |name: &str| {
        let ending = if ["app", "app.db"].contains(&name) { "/__init__.py" } else { ".py" };
        name.replace('.', "/") + ending
    };
    let mut random = StdRng::seed_from_u64(17);
    for _ in 0..40 {
        let [home, source]: [&str; 2] = names.sample_array(&mut random).unwrap();
        let project = marked(&[]);
        let mut shown = String::new();
        for name in names {
            let mut lines = vec!["VALUE = 1\n".to_owned()];
            lines.extend((name == home).then(|| STUB.into()));
            lines.extend((name == source).then(|| SEND.into()));
            for _ in 0..random.random_range(0..3) {
                let other = names.choose(&mut random).unwrap();
                let forms =
                    [format!("import {other}\n"), format!("from {other} import VALUE as X\n")];
                let form = forms.choose(&mut random).filter(|_| *other != name).cloned();
                lines.insert(random.random_range(0..=lines.len()), form.unwrap_or_default());
            }
            project.write(&file(name), lines.concat());
            shown += &format!("# {name}\n{}", lines.concat());
        }
        let entries = || python(&project, "", "", &[&["-S", "-c", ENTRIES], &names[..]].concat());
        let before = entries();
        // Only a run shows that a module cannot be imported at all.
        if !before.lines().any(|it| it == source) {
            continue;
        }
        write(&project, &file(home), "return send()").unwrap();
        let after = entries();
        assert!(before.lines().all(|it| after.lines().any(|other| other == it)), "{shown}");
    }
}

#[test]
fn an_import_replaces_no_name() {
    let starred = stub("from datetime import *\nNOON = time(12)") + "assert time(1)";
    let project = marked(&[("m.py", &starred)]);
    write(&project, "m.py", "return time.time() and 7").unwrap();
    call(&project, "", "m", "m");

    let taker = "from datetime import datetime\nfrom m import *\ndatetime.now()";
    let project = marked(&[("m.py", STUB), ("taker.py", taker)]);
    write(&project, "m.py", "return datetime.timedelta(7).days").unwrap();
    call(&project, "", "taker", "m");

    let main = stub("app = 1\nfrom app import services") + "assert app == 1";
    let project = marked(&[
        ("m.py", &main),
        ("app/services/__init__.py", ""),
        ("app/services/mail.py", SEND),
    ]);
    write(&project, "m.py", "return services.mail.send()").unwrap();
    call(&project, "", "m", "m");
}

#[test]
fn an_import_follows_what_prepares_for_it() {
    let insert = "sys.path.insert(0, 'lib')";
    let needs_key = format!("import os\nos.environ['KEY']\n{SEND}");
    for (script, mail) in [
        (format!("import sys\n{insert}\n{STUB}import paths\n{MAIN}"), SEND),
        (
            format!(
                "import sys\nif True:\n    {insert}\nelse:\n    pass\n{STUB}import paths\n{MAIN}"
            ),
            SEND,
        ),
        (format!("import sys\n{STUB}{insert}\nimport paths\n{MAIN}"), SEND),
        (
            format!("import os, sys\n{insert}\nimport paths\nos.environ['KEY'] = ''\n{STUB}{MAIN}"),
            &needs_key,
        ),
        (
            format!(
                "'Doc.'; from __future__ import annotations\n{STUB}import sys; {insert}; import paths\n{MAIN}"
            ),
            SEND,
        ),
    ] {
        let project =
            marked(&[("bin/run.py", &script), ("lib/mail.py", mail), ("lib/paths.py", "")]);
        write(&project, "bin/run.py", "return math.floor(send())").unwrap();
        python(&project, "", "", &["bin/run.py"]);
    }
}

#[test]
fn what_only_a_script_binds_is_not_relied_on() {
    let guarded = "if __name__ == '__main__':\n    import math\n    def local(): ...\n";
    let project = marked(&[("m.py", &format!("{STUB}{guarded}")), ("other.py", STUB)]);
    assert!(write(&project, "other.py", "return local()").is_err());
    write(&project, "m.py", "return math.floor(7)").unwrap();
    call(&project, "", "m", "m");
}

#[test]
fn line_endings_and_encodings_stay_valid() {
    for text in [
        &b"#!/bin/python\r# coding: latin-1\rdef f():\r\tpass\rassert '\xe9' == '\\xe9'\r"[..],
        b"\xef\xbb\xbfdef f():\r\n  pass\r\n",
        b"# coding: cp1251\ndef f(): pass\nassert '\xe6' == '\\u0436'",
    ] {
        let project = marked(&[]);
        project.write("m.py", text);
        write(&project, "m.py", "if math.pi:\n        return 7").unwrap();
        call(&project, "", "m", "m");
    }
    for (coding, character) in [("latin-1", '€'), ("gb2312", '丟')] {
        let project = marked(&[("m.py", &stub(&format!("# coding: {coding}")))]);
        let error = write(&project, "m.py", &format!("return '{character}'")).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Unsupported);
    }
}

#[test]
fn a_body_that_would_break_its_module_is_refused() {
    let nested = "def outer():\n    count = 0\n    def f():\n        pass\n";
    for (text, code, cause) in [
        (&*format!("{STUB}VALUE = f()\n"), "return send()", "circular"),
        (nested, "nonlocal total; total = 1", "`total`"),
    ] {
        let project = marked(&[("m.py", text), ("mail.py", &format!("import m\n{SEND}"))]);
        let error = write(&project, "m.py", code).unwrap_err();
        assert!(error.kind == ErrorKind::Refused && error.message.contains(cause), "{error}");
        assert_eq!(fs::read_to_string(project.path("m.py")).unwrap(), text);
    }
    let project = marked(&[("m.py", nested)]);
    write(&project, "m.py", "nonlocal count; count = 1").unwrap();
    python(&project, "", "", &["m.py"]);
}
