//! The types of tensor, and how each packs its weights into blocks of bytes.

use std::array::from_fn;

use half::{bf16, f16};
use namebound_kernels::{BlockFormat, Superblock};

use super::unsupported;
use crate::Result;
use crate::tensor::decode;

/// The weights that share a scale.
const BLOCK: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TensorType {
    F32,
    F16,
    Bf16,
    Q4_0,
    Q4_1,
    Q5_0,
    Q5_1,
    Q8_0,
    Q4K,
    Q5K,
    Q6K,
}

/// The types that llama.cpp quantizes to and that are not read, to name them in a refusal.
const OTHER_TYPES: [(u32, &str); 15] = [
    (10, "Q2_K"),
    (11, "Q3_K"),
    (16, "IQ2_XXS"),
    (17, "IQ2_XS"),
    (18, "IQ3_XXS"),
    (19, "IQ1_S"),
    (20, "IQ4_NL"),
    (21, "IQ3_S"),
    (22, "IQ2_S"),
    (23, "IQ4_XS"),
    (29, "IQ1_M"),
    (34, "TQ1_0"),
    (35, "TQ2_0"),
    (39, "MXFP4"),
    (40, "NVFP4"),
];

impl TensorType {
    pub fn from_id(id: u32, tensor: &str) -> Result<Self> {
        Ok(match id {
            0 => Self::F32,
            1 => Self::F16,
            2 => Self::Q4_0,
            3 => Self::Q4_1,
            6 => Self::Q5_0,
            7 => Self::Q5_1,
            8 => Self::Q8_0,
            12 => Self::Q4K,
            13 => Self::Q5K,
            14 => Self::Q6K,
            30 => Self::Bf16,
            _ => {
                let known = OTHER_TYPES.iter().find(|(other, _)| *other == id);
                let name = known.map_or(id.to_string(), |(_, name)| (*name).to_owned());
                return Err(unsupported(format!(
                    "the tensor {tensor} has the type {name}; use a file in Q4_K_M, Q4_0, Q5_K_M, \
                     Q6_K, Q8_0 or F16"
                )));
            }
        })
    }

    /// The weights and the bytes of its smallest whole unit.
    fn unit(self) -> (usize, usize) {
        match self {
            Self::F32 => (1, 4),
            Self::F16 | Self::Bf16 => (1, 2),
            Self::Q4_0 => (BLOCK, 18),
            Self::Q4_1 => (BLOCK, 20),
            Self::Q5_0 => (BLOCK, 22),
            Self::Q5_1 => (BLOCK, 24),
            Self::Q8_0 => (BLOCK, 34),
            Self::Q4K => (Superblock::COLUMNS, 144),
            Self::Q5K => (Superblock::COLUMNS, 176),
            Self::Q6K => (Superblock::COLUMNS, 210),
        }
    }

    /// `None` if the row is not made of whole units.
    pub fn row_bytes(self, columns: usize) -> Option<usize> {
        let (weights, bytes) = self.unit();
        columns.is_multiple_of(weights).then_some(columns / weights * bytes)
    }

    /// The format of its [`superblocks`](Self::superblocks). Floats have none.
    pub fn block_format(self) -> Option<BlockFormat> {
        match self {
            Self::F32 | Self::F16 | Self::Bf16 => None,
            Self::Q4_0 => Some(BlockFormat::Q4_0),
            Self::Q5_0 => Some(BlockFormat::Q5_0),
            Self::Q8_0 => Some(BlockFormat::Q8_0),
            Self::Q4K | Self::Q4_1 => Some(BlockFormat::Q4K),
            Self::Q5K | Self::Q5_1 => Some(BlockFormat::Q5K),
            Self::Q6K => Some(BlockFormat::Q6K),
        }
    }

    /// The exact weights of one row.
    pub fn values(self, row: &[u8], columns: usize) -> Vec<f32> {
        match (self, self.block_format()) {
            (Self::Q4_1 | Self::Q5_1, _) => {
                row.chunks(self.unit().1).flat_map(|it| OffsetBlock::read(it).values()).collect()
            }
            (_, Some(format)) => format.decode(&Vec::from_iter(self.superblocks(row)), columns),
            (Self::F16, None) => decode(row, |raw| f16::from_le_bytes(raw).to_f32()),
            (Self::Bf16, None) => decode(row, |raw| bf16::from_le_bytes(raw).to_f32()),
            (_, None) => decode(row, f32::from_le_bytes),
        }
    }

    /// One row for the kernels. Every integer stays as it is, and so does every scale but those of
    /// an [`OffsetBlock`].
    pub fn superblocks(self, row: &[u8]) -> impl Iterator<Item = Superblock> {
        let (weights, size) = self.unit();
        row.chunks(Superblock::COLUMNS / weights * size).map(move |bytes| match self {
            Self::Q4_0 | Self::Q5_0 => from_blocks(bytes.chunks(size), small_integers),
            Self::Q8_0 => from_blocks(bytes.chunks(size), |signed| from_fn(|at| signed[at] ^ 0x80)),
            Self::Q4_1 | Self::Q5_1 => {
                from_offset_blocks(&Vec::from_iter(bytes.chunks(size).map(OffsetBlock::read)))
            }
            Self::Q4K | Self::Q5K => from_k_with_minimums(bytes),
            Self::Q6K => from_q6_k(bytes),
            Self::F32 | Self::F16 | Self::Bf16 => unreachable!("floats have no block format"),
        })
    }
}

/// The integers of a block of four or five bits. Any fifth bits come first, as a little-endian u32.
/// The last 16 bytes have the first 16 integers in their low halves and the rest in their high ones.
fn small_integers(bytes: &[u8]) -> [u8; BLOCK] {
    let (fifths, halves) = bytes.split_at(bytes.len() - BLOCK / 2);
    let fifths = fifths.first_chunk().copied().map_or(0, u32::from_le_bytes);
    from_fn(|at| ((halves[at % 16] >> (at / 16 * 4)) & 15) | (((fifths >> at) as u8 & 1) << 4))
}

/// Blocks that each start with an f16 scale.
fn from_blocks<'a>(
    blocks: impl Iterator<Item = &'a [u8]>,
    integers: impl Fn(&[u8]) -> [u8; BLOCK],
) -> Superblock {
    let mut superblock = Superblock::ZERO;
    for (at, block) in blocks.enumerate() {
        superblock.scales[at] = [block[0], block[1]];
        superblock.integers.as_chunks_mut().0[at] = integers(&block[2..]);
    }
    superblock
}

/// A block of Q4_1 or Q5_1, whose weights are `scale * integer + offset`.
struct OffsetBlock {
    scale: f32,
    offset: f32,
    integers: [u8; BLOCK],
}

impl OffsetBlock {
    fn read(bytes: &[u8]) -> Self {
        Self {
            scale: f16::from_bits(u16_at(bytes, 0)).to_f32(),
            offset: f16::from_bits(u16_at(bytes, 2)).to_f32(),
            integers: small_integers(&bytes[4..]),
        }
    }

    fn values(&self) -> [f32; BLOCK] {
        self.integers.map(|integer| self.scale * f32::from(integer) + self.offset)
    }
}

/// No kernel has an f16 offset for each block, so scales and offsets are rounded to a byte each.
/// That moves a weight by a small part of a step, and takes half the memory that Q8_0 would.
fn from_offset_blocks(blocks: &[OffsetBlock]) -> Superblock {
    let factor = |number: fn(&OffsetBlock) -> f32| {
        let largest = blocks.iter().map(|block| number(block).abs()).fold(0.0, f32::max);
        f16::from_f32(largest / f32::from(i8::MAX))
    };
    let factors = [factor(|block| block.scale), factor(|block| block.offset)];
    let [scale_step, minimum_step] = factors.map(f16::to_f32);
    let mut superblock = Superblock { factors: factors.map(f16::to_bits), ..Superblock::ZERO };
    for (at, block) in blocks.iter().enumerate() {
        let scale = (block.scale / scale_step).round() as i8;
        // The minimum makes up for the scale's error, so that the block keeps its mean.
        let mean = block.integers.map(f32::from).iter().sum::<f32>() / BLOCK as f32;
        let minimum = (scale_step * f32::from(scale) - block.scale) * mean - block.offset;
        superblock.scales[at] = [scale as u8, (minimum / minimum_step).round() as i8 as u8];
        superblock.integers.as_chunks_mut().0[at] = block.integers;
    }
    superblock
}

/// Q4_K and Q5_K: two f16 factors, 12 bytes of six-bit scales and minimums, 32 bytes of any fifth
/// bits with one bit for each block, and 32 bytes of low bits for each pair of blocks.
fn from_k_with_minimums(bytes: &[u8]) -> Superblock {
    let packed = &bytes[4..16];
    let (fifths, halves) = bytes[16..].split_at(bytes.len() - 16 - Superblock::COLUMNS / 2);
    // The first four have a byte each, whose top two bits belong to the last four.
    let six_bits = |block: usize, which: usize| match block {
        0..4 => packed[4 * which + block] & 63,
        _ => ((packed[4 + block] >> (4 * which)) & 15) | (packed[4 * which + block - 4] >> 6 << 4),
    };
    let mut integers = [0; Superblock::COLUMNS];
    for (block, integers) in integers.chunks_mut(BLOCK).enumerate() {
        for (integer, pair) in integers.iter_mut().zip(&halves[block / 2 * BLOCK..]) {
            *integer = (pair >> (block % 2 * 4)) & 15;
        }
        for (integer, bits) in integers.iter_mut().zip(fifths) {
            *integer |= ((bits >> block) & 1) << 4;
        }
    }
    Superblock {
        factors: [u16_at(bytes, 0), u16_at(bytes, 2)],
        scales: from_fn(|block| [six_bits(block, 0), six_bits(block, 1)]),
        integers,
    }
}

/// Q6_K: 128 bytes of low bits, 64 of high bits, 16 signed scales and an f16 factor. Each four
/// blocks share 64 bytes of the first and 32 of the second.
fn from_q6_k(bytes: &[u8]) -> Superblock {
    let mut integers = [0; Superblock::COLUMNS];
    for (block, integers) in integers.chunks_mut(BLOCK).enumerate() {
        let four = block / 4;
        let within = block % 4;
        let lows = &bytes[64 * four + BLOCK * (within % 2)..];
        let highs = &bytes[128 + BLOCK * four..];
        for ((integer, low), high) in integers.iter_mut().zip(lows).zip(highs) {
            *integer = ((low >> (within / 2 * 4)) & 15) | (((high >> (2 * within)) & 3) << 4);
        }
    }
    Superblock {
        factors: [u16_at(bytes, 208), 0],
        scales: from_fn(|block| [bytes[192 + 2 * block], bytes[193 + 2 * block]]),
        integers,
    }
}

fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn blocks_of_unlike_sizes_and_signs_move_by_less_than_a_step_of_their_superblock() {
        let rng = &mut StdRng::seed_from_u64(1);
        for (kind, top) in [(TensorType::Q4_1, 15.0), (TensorType::Q5_1, 31.0)] {
            for blocks in [1, 8, 18, 100] {
                let mut row = Vec::new();
                for block in 0..blocks {
                    let range = if block == 3 { 0.0 } else { rng.random_range(0.05..0.2) };
                    let numbers = [range / top, range * rng.random_range(-0.7..0.3)];
                    row.extend(numbers.iter().flat_map(|&it| f16::from_f32(it).to_le_bytes()));
                    row.extend((4..kind.unit().1).map(|_| rng.random::<u8>()));
                }
                let columns = blocks * BLOCK;
                let superblocks = Vec::from_iter(kind.superblocks(&row));
                let kept = kind.block_format().unwrap().decode(&superblocks, columns);
                let exact = kind.values(&row, columns);
                assert_eq!([kept.len(), exact.len()], [columns; 2]);
                let errors = kept.iter().zip(exact).map(|(kept, exact)| (kept - exact).abs());
                let worst = errors.fold(0.0, f32::max);
                assert!(worst < 0.2 / 127.0, "{kind:?} is off by {worst}");
            }
        }
    }
}
