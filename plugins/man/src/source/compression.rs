//! The formats in which distributions compress their pages.

use std::io::{self, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

/// How the names of compressed pages end. The last two are found only so that they are reported.
pub const SUFFIXES: [&str; 6] = [".gz", ".bz2", ".xz", ".zst", ".lzma", ".Z"];

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    /// The format that a file's first bytes announce.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // The second is a skippable frame, which pzstd writes first.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zstd => "zstd",
        }
    }

    /// What all the streams in `bytes` expand to, or `None` if that is more than `limit` bytes.
    pub fn expand(self, bytes: &[u8], limit: u64) -> io::Result<Option<Vec<u8>>> {
        match self {
            Self::Gzip => at_most(MultiGzDecoder::new(bytes), limit),
            Self::Bzip2 => at_most(MultiBzDecoder::new(bytes), limit),
            Self::Xz => at_most(XzReader::new(bytes, true), limit),
            Self::Zstd => zstd_frames(bytes, limit),
        }
    }
}

/// All that `reader` gives, or `None` if that is more than `limit` bytes.
pub fn at_most(reader: impl Read, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(16 << 10);
    let length = reader.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok((length as u64 <= limit).then_some(bytes))
}

/// The decoder reads one frame at a time, and leaves its checksum to the caller.
fn zstd_frames(mut input: &[u8], limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let mut decoder = FrameDecoder::new();
    while !input.is_empty() {
        let frame = match StreamingDecoder::new_with_decoder(&mut input, &mut decoder) {
            Ok(frame) => frame,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                input = input.get(length as usize..).ok_or(io::ErrorKind::UnexpectedEof)?;
                continue;
            }
            Err(error) => return Err(io::Error::other(error)),
        };
        let Some(more) = at_most(frame, limit - bytes.len() as u64)? else { return Ok(None) };
        let stored = decoder.get_checksum_from_data();
        if stored.is_some() && stored != decoder.get_calculated_checksum() {
            return Err(io::Error::other("the checksum does not match"));
        }
        bytes.extend(more);
    }
    Ok(Some(bytes))
}
