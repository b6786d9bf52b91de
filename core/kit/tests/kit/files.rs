//! The kit's way to read a source's file.

use namebound_entity::{ErrorKind, Limits};

#[test]
fn a_file_is_read_as_people_save_it_or_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut limits = Limits::default();
    let path = folder.path().join("names.txt");
    limits.file_bytes = 6;
    for (bytes, expected) in [
        ("\u{feff}añ".as_bytes(), Ok("añ")),
        (b"a\r\nb\r", Ok("a\nb\n")),
        (b"", Ok("")),
        (b"1234567", Err(ErrorKind::Limit)),
        (b"a\xf1o", Ok("año")),
        (b"\xff\xfea\0", Ok("a")),
        (b"\xef\xbb\xbfa\xf1", Err(ErrorKind::Invalid)),
        (b"a\0b\0", Err(ErrorKind::Invalid)),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let read = limits.read_text(&path);
        assert_eq!(read.as_deref().map_err(|error| error.kind), expected);
        assert!(read.err().is_none_or(|error| error.message.contains("names.txt")));
    }
    std::fs::write(&path, "1234567").unwrap();
    assert_eq!(limits.read_data(&path).unwrap(), "1234567");
    assert_eq!(limits.read_text("/dev/zero").unwrap_err().kind, ErrorKind::Limit);
}
