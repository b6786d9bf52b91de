//! `.so` requests and symbolic links.

use namebound_entity::ErrorKind;

use crate::{Manual, ZAP, ZAP_FLAGS, flags, page, utilities};

#[test]
fn a_redirect_has_its_targets_flags() {
    let manual = Manual::new();
    manual.file("man1/zap.1.gz", ZAP);
    let redirects = [
        ("man1/unzap.1.gz", ".so man1/zap.1\n"),
        ("man1/unzap.1.gz", ".\\\" A comment.\n.so zap.1\n\n"),
        ("man8/unzap.8", ".so man1/zap.1.gz"),
        ("unzap.1", ".so man1/zap.1\r\n"),
    ];
    for (name, content) in redirects {
        for catalog in [manual.open(manual.file(name, content)), manual.open("unzap")] {
            let catalog = catalog.unwrap();
            assert_eq!(utilities(&catalog), ["unzap"]);
            assert_eq!(flags(&catalog), ZAP_FLAGS);
            assert!(catalog.warnings.is_empty());
        }
    }
}

#[test]
fn a_redirect_to_itself_names_the_file() {
    let manual = Manual::new();
    manual.file("man1/loop.1.gz", ".so man1/loop.1\n");
    manual.file("man1/ping.1", ".so man1/pong.1\n");
    manual.file("man1/pong.1", ".so man1/ping.1\n");
    for (name, file) in [("loop", "loop.1.gz"), ("ping", "ping.1")] {
        let error = manual.open(name).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Invalid);
        assert!(error.message.contains(file) && error.message.contains("itself"), "{error}");
    }
    assert_eq!(manual.open("").unwrap().warnings.len(), 3);
}

#[test]
fn a_redirect_reaches_only_pages_of_its_manual() {
    let manual = Manual::new();
    let private = manual.file("private/zap.1", ZAP);
    manual.file("man1/notes.txt", ZAP);
    let absolute = private.to_str().unwrap();
    for target in [absolute, "private/zap.1", "man1/../private/zap.1", "man1/notes.txt"] {
        manual.file("man1/out.1", format!(".so {target}\n"));
        assert_eq!(manual.open("out").unwrap_err().kind, ErrorKind::Invalid, "{target}");
    }
    manual.file("man1/out.1", ".so man1/gone.1\n");
    assert_eq!(manual.open("out").unwrap_err().kind, ErrorKind::NotFound);
}

#[test]
fn an_include_within_a_page_is_reported_and_not_read() {
    let manual = Manual::new();
    manual.file("man1/zap.1", ZAP);
    manual.file("man1/more.1", page("more", "--own") + ".so man1/zap.1\n.so man1/more.1\n");
    let catalog = manual.open("more").unwrap();
    assert_eq!(flags(&catalog), ["--own: text"]);
    assert!(matches!(&catalog.warnings[..], [warning] if warning.contains("man1/zap.1")));
}

#[cfg(unix)]
#[test]
fn among_all_pages_a_link_or_a_redirect_is_an_alias() {
    use std::os::unix::fs::symlink;
    let manual = Manual::new();
    let zap = manual.file("man1/zap.1.gz", ZAP);
    manual.file("man1/again.1", ".so man1/link.1\n");
    symlink("zap.1.gz", zap.with_file_name("link.1.gz")).unwrap();
    symlink("gone.1", zap.with_file_name("broken.1")).unwrap();
    let outside = manual.file("elsewhere/tool-9.1", page("tool", "--nine"));
    symlink(outside, zap.with_file_name("tool.1")).unwrap();
    let all = manual.open("").unwrap();
    assert_eq!(utilities(&all), ["zap", "tool"]);
    assert_eq!(all.entities[0].aliases, ["again", "link"]);
    assert!(matches!(&all.warnings[..], [warning] if warning.contains("broken.1")));
}
