//! Pages that are too large, too deep or endless.

use namebound_entity::ErrorKind;

use crate::{Manual, ZAP, ZAP_FLAGS, flags, gzip};

#[track_caller]
fn assert_refused(manual: &Manual, location: &str, cause: &str) {
    let error = manual.open(location).unwrap_err();
    assert!(error.kind == ErrorKind::Limit && error.message.contains(cause), "{error:?}");
}

#[test]
fn a_gzip_bomb_is_refused_and_hides_nothing() {
    let mut manual = Manual::new();
    manual.options.limits.decompressed_bytes = 1 << 20;
    // Gzip members can be strung together, here to 256 MiB.
    manual.file("man1/bomb.1", gzip(&[b'a'; 1 << 18]).repeat(1 << 10));
    manual.file("man1/zap.1", ZAP);
    assert_refused(&manual, "bomb", "decompressed_bytes");
    let all = manual.open("").unwrap();
    assert_eq!(flags(&all), ZAP_FLAGS);
    assert!(matches!(&all.warnings[..], [warning] if warning.contains("bomb.1")));
}

#[test]
fn sizes_are_allowed_up_to_their_limits() {
    let mut manual = Manual::new();
    manual.file("man1/zap.1", ZAP);
    manual.options.limits.file_bytes = ZAP.len() as u64;
    manual.options.limits.catalog_entities = 3;
    assert_eq!(flags(&manual.open("zap").unwrap()), ZAP_FLAGS);
    manual.options.limits.catalog_entities -= 1;
    assert_refused(&manual, "", "catalog_entities");
    manual.options.limits.file_bytes -= 1;
    assert_refused(&manual, "zap", "file_bytes");
}

#[test]
fn a_page_of_too_many_lines_or_arguments_is_refused() {
    let manual = Manual::new();
    for body in ["a\n".repeat(300_000), format!(".B{}", " a".repeat(1_100_000))] {
        manual.file("man1/long.1", format!("{ZAP}{body}"));
        assert_refused(&manual, "long", "lines and macros");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let manual = Manual::new();
    let mdoc = ".Dd x\n.Dt X 1\n.Os\n.Sh DESCRIPTION\n";
    for depth in [110, 400, 50_000] {
        let pages = [
            format!("{ZAP}{}", ".RS\nx\n".repeat(depth)),
            format!("{mdoc}{}", ".Bl -tag -width x\n.It x\n".repeat(depth)),
            format!("{ZAP}.nr x {}1\n", "(".repeat(depth)),
        ];
        for page in pages {
            manual.file("man1/deep.1", page);
            assert_refused(&manual, "deep", "nesting");
        }
    }
}

#[test]
fn a_chain_of_redirects_is_bounded() {
    let mut manual = Manual::new();
    manual.options.limits.nesting = 3;
    manual.file("man1/p0.1", ZAP);
    for step in 1..=4 {
        manual.file(&format!("man1/p{step}.1"), format!(".so man1/p{}.1\n", step - 1));
    }
    assert_eq!(flags(&manual.open("p3").unwrap()), ZAP_FLAGS);
    assert_refused(&manual, "p4", "nesting");
}

#[test]
fn what_never_ends_is_cut_off_with_a_warning() {
    let manual = Manual::new();
    let endless = [".de X\n.X\n.X\n..\n.X\n", ".ds s \\\\*s\\\\*s\n\\*s\n", ".while 1 .nr n +1\n"];
    for start in endless {
        let catalog = manual.open(manual.file("zap.1", format!("{start}{ZAP}"))).unwrap();
        assert_eq!(flags(&catalog), ZAP_FLAGS, "{start}");
        assert!(matches!(&catalog.warnings[..], [it] if it.contains("does not end")), "{start}");
    }
}
