//! A SQLite file as one run of bytes, for a browser, where SQLite can keep no write-ahead log.
//!
//! The layouts are those of <https://www.sqlite.org/fileformat.html>.

use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use namebound_files as fs;

use super::log_of;

/// Where a database's header says which kind of journal is written and read.
const JOURNAL_KINDS: Range<usize> = 18..20;
const ROLLBACK: u8 = 1;
const WRITE_AHEAD: u8 = 2;

const LOG_HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// Its last bit is set if checksums read words as big-endian.
const LOG_MAGIC: u32 = 0x377f_0682;

/// The size and the bytes of the database with its log's transactions, in rollback mode.
pub(super) fn read(path: &Path) -> io::Result<(usize, impl Read + use<>)> {
    let (size, mut rest): (usize, Box<dyn Read>) = match fs::read(log_of(path)) {
        Ok(log) if !log.is_empty() => {
            let mut image = fs::read(path)?;
            apply(&log, &mut image);
            (image.len(), Box::new(Cursor::new(image)))
        }
        _ => (fs::metadata(path)?.len() as usize, Box::new(fs::File::open(path)?)),
    };
    let mut start = [0; JOURNAL_KINDS.end];
    rest.read_exact(&mut start)?;
    start[JOURNAL_KINDS].fill(ROLLBACK);
    Ok((size, Cursor::new(start).chain(rest)))
}

/// A warning, if the database is in WAL mode and its log is not with it.
pub(super) fn missing_log(path: &Path) -> Option<String> {
    let mut start = [0; JOURNAL_KINDS.end];
    fs::File::open(path).ok()?.read_exact(&mut start).ok()?;
    let name = path.file_name()?.display();
    (start[JOURNAL_KINDS].contains(&WRITE_AHEAD) && !fs::exists(log_of(path))).then(|| {
        format!(
            "this database is in WAL mode and came without its -wal file, so its latest changes \
             may be missing; if there is a {name}-wal beside it, give both files"
        )
    })
}

/// Copies in each whole transaction. As in SQLite, the log ends where a salt or a checksum is wrong.
fn apply(log: &[u8], image: &mut Vec<u8>) -> Option<()> {
    let (header, frames) = log.split_at_checked(LOG_HEADER_BYTES)?;
    let page_size = word(header, 8) as usize;
    let is_big_endian = word(header, 0) & 1 == 1;
    let mut sums = checksum([0, 0], &header[..24], is_big_endian);
    let is_sound = word(header, 0) & !1 == LOG_MAGIC
        && sums == [word(header, 24), word(header, 28)]
        && page_size.is_power_of_two()
        && (512..=65_536).contains(&page_size);
    is_sound.then_some(())?;
    // Every page is in the database or in the log, whatever size a frame claims.
    let largest = image.len() + log.len();
    let mut pending = Vec::new();
    for frame in frames.chunks_exact(FRAME_HEADER_BYTES + page_size) {
        let page = &frame[FRAME_HEADER_BYTES..];
        sums = checksum(checksum(sums, &frame[..8], is_big_endian), page, is_big_endian);
        let is_sound = frame[8..16] == header[16..24] && sums == [word(frame, 16), word(frame, 20)];
        is_sound.then_some(())?;
        pending.push((word(frame, 0).checked_sub(1)? as usize, page));
        // Only the last frame of a transaction gives the database's size in pages.
        if let pages @ 1.. = word(frame, 4) as usize {
            image.resize(pages.saturating_mul(page_size).min(largest), 0);
            for (index, page) in pending.drain(..) {
                if let Some(place) = image.chunks_exact_mut(page_size).nth(index) {
                    place.copy_from_slice(page);
                }
            }
        }
    }
    Some(())
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|offset| bytes[at + offset]))
}

fn checksum(sums: [u32; 2], bytes: &[u8], is_big_endian: bool) -> [u32; 2] {
    let ordered = |word: u32| if is_big_endian { word } else { word.swap_bytes() };
    bytes.chunks_exact(8).fold(sums, |[first, second], pair| {
        let first = first.wrapping_add(ordered(word(pair, 0))).wrapping_add(second);
        [first, second.wrapping_add(ordered(word(pair, 4))).wrapping_add(first)]
    })
}

#[cfg(test)]
mod tests {
    use rusqlite::Connection;

    use super::*;

    fn total(path: &Path) -> (i64, i64, String) {
        let sql = "SELECT count(*), sum(n), (SELECT * FROM pragma_integrity_check) FROM t";
        Connection::open(path).unwrap().query_row(sql, [], |row| row.try_into()).unwrap()
    }

    #[test]
    fn a_log_cut_anywhere_gives_what_sqlite_reads() {
        let folder = tempfile::tempdir().unwrap();
        let live = folder.path().join("live.db");
        let writer = Connection::open(&live).unwrap();
        let grow = "INSERT INTO t SELECT n + 1, zeroblob(700) FROM t;";
        // After the checkpoint the log starts again, and keeps older frames at its end.
        let script = format!(
            "PRAGMA page_size = 1024; PRAGMA journal_mode = wal; PRAGMA synchronous = off;
             CREATE TABLE t (n, pad); INSERT INTO t VALUES (1, ''); {} PRAGMA wal_checkpoint;
             DELETE FROM t WHERE n > 2; VACUUM; {}",
            grow.repeat(6),
            grow.repeat(2),
        );
        writer.execute_batch(&script).unwrap();
        let log = fs::read(log_of(&live)).unwrap();
        let mut totals = Vec::new();
        for cut in (0..log.len()).step_by(3001).chain([log.len()]) {
            let copy = folder.path().join(format!("{cut}.db"));
            std::fs::copy(&live, &copy).unwrap();
            assert!(missing_log(&copy).unwrap().contains(&format!("{cut}.db-wal")));
            std::fs::write(log_of(&copy), &log[..cut]).unwrap();
            assert_eq!(missing_log(&copy), None);

            let whole = folder.path().join("whole.db");
            let (size, mut bytes) = read(&copy).unwrap();
            let written = io::copy(&mut bytes, &mut fs::File::create(&whole).unwrap()).unwrap();
            assert_eq!(written, size as u64);
            assert_eq!(missing_log(&whole), None);
            assert_eq!(total(&whole), total(&copy), "{cut}");
            totals.push(total(&whole));
        }
        totals.dedup();
        assert!(totals.len() >= 4 && totals.last() == Some(&total(&live)), "{totals:?}");
    }
}
