//! Compressed pages, as the formats' own programs write them, and pages in other encodings.

use std::process::Command;

use namebound_entity::ErrorKind;

use crate::{Manual, ZAP, ZAP_FLAGS, flags};

const PROGRAMS: [(&str, &str); 3] = [("bzip2", "bz2"), ("xz", "xz"), ("zstd", "zst")];

fn compress(program: &str, content: &[u8]) -> Vec<u8> {
    let manual = Manual::new();
    let output = Command::new(program).arg("-c").arg(manual.file("page", content)).output();
    let output = output.unwrap_or_else(|error| panic!("these tests need {program}: {error}"));
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

#[test]
fn a_page_is_read_from_all_its_streams_and_through_a_redirect() {
    for (program, suffix) in PROGRAMS {
        let manual = Manual::new();
        let (start, end) = ZAP.as_bytes().split_at(60);
        let streams = [compress(program, start), compress(program, end)].concat();
        manual.file(&format!("man1/zap.1.{suffix}"), streams);
        manual.file(&format!("man1/unzap.1.{suffix}"), compress(program, b".so man1/zap.1\n"));
        assert_eq!(flags(&manual.open("zap").unwrap()), ZAP_FLAGS, "{program}");
        assert_eq!(flags(&manual.open("unzap").unwrap()), ZAP_FLAGS, "{program}");
    }
}

#[test]
fn a_skippable_zstd_frame_is_skipped() {
    let manual = Manual::new();
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0ab";
    manual.file("man1/zap.1.zst", [skippable, &compress("zstd", ZAP.as_bytes())[..]].concat());
    assert_eq!(flags(&manual.open("zap").unwrap()), ZAP_FLAGS);
}

#[test]
fn a_bomb_is_refused() {
    for (program, _) in PROGRAMS {
        let mut manual = Manual::new();
        manual.options.limits.decompressed_bytes = 1 << 20;
        manual.file("man1/bomb.1", compress(program, &[b'a'; 1 << 18]).repeat(1 << 10));
        let error = manual.open("bomb").unwrap_err();
        assert_eq!(error.kind, ErrorKind::Limit, "{error}");
        assert!(error.message.contains("decompressed_bytes"), "{error}");
    }
}

#[test]
fn damage_is_reported_or_changes_nothing() {
    for (program, _) in PROGRAMS {
        let manual = Manual::new();
        let whole = compress(program, ZAP.as_bytes());
        manual.file("man1/zap.1", &whole[..whole.len() - 9]);
        let error = manual.open("zap").unwrap_err();
        assert!(error.message.contains(&format!("damaged {program} file")), "{error}");
        for at in 6..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x14;
            manual.file("man1/zap.1", damaged);
            if let Ok(catalog) = manual.open("zap") {
                assert_eq!(flags(&catalog), ZAP_FLAGS, "{program}, byte {at}");
            }
        }
    }
}

#[test]
fn a_page_need_not_be_utf8() {
    let start = ".TH ZAP 1\n.SH OPTIONS\n.TP\n.B \\-q\n";
    let legacy = [start.as_bytes(), b"the caf\xe9\x92s \x805 menu\n"].concat();
    let wide = format!("\u{feff}{start}the café’s €5 menu\n");
    for page in [legacy, wide.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let manual = Manual::new();
        manual.file("man1/zap.1", page);
        assert_eq!(flags(&manual.open("zap").unwrap()), ["-q: the café’s €5 menu"]);
    }
}
