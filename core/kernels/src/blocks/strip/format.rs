//! What the integers of a block mean, and how a strip lays them out.
//!
//! A strip is [`OUTPUTS`] rows of a matrix, with each row in its own lane of a vector. For each
//! superblock it has the rows' factors if the format uses them, then the scales of eight blocks,
//! and then the integers of each block that the rows reach. Those lie in planes of 8, 4, 2 or 1
//! bits. A *step* is four columns, a byte for each, and a plane packs as many steps into a byte as fit.

/// The rows of a strip, which are the outputs of a linear layer.
pub const OUTPUTS: usize = 32;
/// The weights of a row that share a scale.
pub const BLOCK: usize = 32;
/// The blocks of a superblock.
pub const BLOCKS: usize = 8;
/// The steps of a block.
pub const STEPS: usize = BLOCK / 4;
/// The bytes of one step of every row.
pub const VECTOR: usize = 4 * OUTPUTS;
/// The bytes of one scale or factor of every row.
pub const HALF_VECTOR: usize = 2 * OUTPUTS;

/// A kind of block quantization. Each has the meaning that it has in GGUF, under the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockFormat {
    /// `scale * (integer - 8)`, with the block's two bytes as a little-endian f16.
    Q4_0,
    /// `scale * (integer - 16)`, likewise.
    Q5_0,
    /// `scale * (integer - 128)`, likewise.
    Q8_0,
    /// `factors[0] * scales[0] * integer - factors[1] * scales[1]`, with signed bytes for scales.
    Q4K,
    /// The same with five bits.
    Q5K,
    /// `factors[0] * scale * (integer - 32)`, with a signed byte for each half of a block.
    Q6K,
}

/// 256 weights of one row. Where a row ends inside one, the remaining blocks are ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Superblock {
    /// The bits of two f16.
    pub factors: [u16; 2],
    /// Two bytes for each block.
    pub scales: [[u8; 2]; BLOCKS],
    /// Unsigned, and of no more bits than the format has.
    pub integers: [u8; BLOCKS * BLOCK],
}

impl Superblock {
    /// The weights of a superblock.
    pub const COLUMNS: usize = BLOCKS * BLOCK;
    /// Zeros, in any format.
    pub const ZERO: Self =
        Self { factors: [0; 2], scales: [[0; 2]; BLOCKS], integers: [0; Self::COLUMNS] };
}

/// Some neighbouring bits of every integer of a block.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// The lowest of them, which is also the plane's first vector.
    pub first: usize,
    /// How many, which is also the plane's number of vectors.
    pub bits: usize,
}

impl Plane {
    /// The vector that holds a step, and the bit of each byte at which the step starts.
    #[inline(always)]
    pub const fn place(self, step: usize) -> (usize, usize) {
        (self.first + step * self.bits / 8, step * self.bits % 8)
    }

    #[inline(always)]
    pub const fn mask(self) -> u8 {
        u8::MAX >> (8 - self.bits)
    }
}

impl BlockFormat {
    /// Every format.
    pub const ALL: [Self; 6] =
        [Self::Q4_0, Self::Q5_0, Self::Q8_0, Self::Q4K, Self::Q5K, Self::Q6K];

    /// Its name in GGUF.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Q4_0 => "Q4_0",
            Self::Q5_0 => "Q5_0",
            Self::Q8_0 => "Q8_0",
            Self::Q4K => "Q4_K",
            Self::Q5K => "Q5_K",
            Self::Q6K => "Q6_K",
        }
    }

    /// The bits of an integer.
    #[inline(always)]
    pub const fn bits(self) -> usize {
        match self {
            Self::Q4_0 | Self::Q4K => 4,
            Self::Q5_0 | Self::Q5K => 5,
            Self::Q6K => 6,
            Self::Q8_0 => 8,
        }
    }

    /// The weights of rows of `columns`, each of which starts a new superblock.
    pub fn decode(self, superblocks: &[Superblock], columns: usize) -> Vec<f32> {
        let mut values = Vec::with_capacity(superblocks.len() * Superblock::COLUMNS);
        for row in superblocks.chunks(columns.div_ceil(Superblock::COLUMNS).max(1)) {
            let end = values.len() + columns;
            for superblock in row {
                let halves = superblock.integers.as_chunks::<{ BLOCK / 2 }>().0;
                for (integers, [scale, minimum]) in halves.iter().zip(self.terms(superblock)) {
                    values.extend(integers.iter().map(|&it| scale * f32::from(it) - minimum));
                }
            }
            values.truncate(end);
        }
        values
    }

    /// For each half of a block, the two numbers that make a weight `scale * integer - minimum`.
    pub(crate) fn terms(self, superblock: &Superblock) -> [[f32; 2]; 2 * BLOCKS] {
        let factors = superblock.factors.map(half_to_f32);
        let centred = |scale: f32| [scale, scale * self.zero() as f32];
        std::array::from_fn(|half| {
            let bytes = superblock.scales[half / 2];
            let signed = bytes.map(|byte| f32::from(byte as i8));
            match self {
                Self::Q4K | Self::Q5K => [factors[0] * signed[0], factors[1] * signed[1]],
                Self::Q6K => centred(factors[0] * signed[half % 2]),
                _ => centred(half_to_f32(u16::from_le_bytes(bytes))),
            }
        })
    }

    /// The integer that is taken from each before it is scaled.
    #[inline(always)]
    pub(crate) const fn zero(self) -> i32 {
        match self {
            Self::Q4K | Self::Q5K => 0,
            _ => 1 << (self.bits() - 1),
        }
    }

    /// The low bits of the integers, and any others.
    #[inline(always)]
    pub(crate) const fn planes(self) -> (Plane, Option<Plane>) {
        match self.bits() {
            bits @ (4 | 8) => (Plane { first: 0, bits }, None),
            bits => (Plane { first: 0, bits: 4 }, Some(Plane { first: 4, bits: bits - 4 })),
        }
    }

    /// Where the scales start in a strip's superblock.
    #[inline(always)]
    pub(crate) const fn scales_at(self) -> usize {
        match self {
            Self::Q4K | Self::Q5K | Self::Q6K => 2 * HALF_VECTOR,
            _ => 0,
        }
    }

    /// Where the integers of a block start in a strip's superblock.
    #[inline(always)]
    pub(crate) const fn integers_at(self, block: usize) -> usize {
        self.scales_at() + BLOCKS * HALF_VECTOR + block * self.bits() * VECTOR
    }

    /// The bytes of a strip whose rows have so many blocks.
    #[inline(always)]
    pub(crate) const fn strip_size(self, blocks: usize) -> usize {
        blocks.div_ceil(BLOCKS) * self.integers_at(0) + blocks * self.bits() * VECTOR
    }

    /// Puts a row into a lane that is still zero.
    pub(crate) fn pack(self, row: &[Superblock], lane: usize, strip: &mut [u8]) {
        let (low, high) = self.planes();
        for (superblock, bytes) in row.iter().zip(strip.chunks_mut(self.integers_at(BLOCKS))) {
            let (header, blocks) = bytes.split_at_mut(self.integers_at(0));
            let (factors, scales) = header.split_at_mut(self.scales_at());
            for (all, factor) in factors.chunks_mut(HALF_VECTOR).zip(superblock.factors) {
                all.as_chunks_mut().0[lane] = factor.to_le_bytes();
            }
            for (all, scale) in scales.chunks_mut(HALF_VECTOR).zip(superblock.scales) {
                all.as_chunks_mut().0[lane] = scale;
            }
            let blocks = blocks.chunks_mut(self.bits() * VECTOR);
            for (block, integers) in blocks.zip(superblock.integers.chunks(BLOCK)) {
                let words = block.as_chunks_mut::<4>().0;
                for (step, four) in integers.as_chunks().0.iter().enumerate() {
                    for plane in [low].into_iter().chain(high) {
                        let (vector, bit) = plane.place(step);
                        let part = u32::from_le_bytes(*four) >> plane.first & each(plane.mask());
                        let word = &mut words[vector * OUTPUTS + lane];
                        *word = (u32::from_le_bytes(*word) | part << bit).to_le_bytes();
                    }
                }
            }
        }
    }

    /// The row in a lane.
    pub(crate) fn unpack(self, strip: &[u8], lane: usize) -> impl Iterator<Item = Superblock> {
        let (low, high) = self.planes();
        strip.chunks(self.integers_at(BLOCKS)).map(move |bytes| {
            let mut superblock = Superblock::ZERO;
            let (header, blocks) = bytes.split_at(self.integers_at(0));
            let (factors, scales) = header.split_at(self.scales_at());
            for (all, factor) in factors.chunks(HALF_VECTOR).zip(&mut superblock.factors) {
                *factor = u16::from_le_bytes(all.as_chunks().0[lane]);
            }
            for (all, scale) in scales.chunks(HALF_VECTOR).zip(&mut superblock.scales) {
                *scale = all.as_chunks().0[lane];
            }
            let blocks = blocks.chunks(self.bits() * VECTOR);
            for (block, integers) in blocks.zip(superblock.integers.chunks_mut(BLOCK)) {
                let words = block.as_chunks::<4>().0;
                for (step, four) in integers.as_chunks_mut().0.iter_mut().enumerate() {
                    let part = |plane: Plane| {
                        let (vector, bit) = plane.place(step);
                        let word = u32::from_le_bytes(words[vector * OUTPUTS + lane]);
                        (word >> bit & each(plane.mask())) << plane.first
                    };
                    *four = (part(low) | high.map_or(0, part)).to_le_bytes();
                }
            }
            superblock
        })
    }
}

/// A word with this in each byte.
#[inline(always)]
pub const fn each(byte: u8) -> u32 {
    u32::from_le_bytes([byte; 4])
}

/// The value of an f16's bits. Small scales are subnormal there, so no step may be subnormal in
/// f32, where it would be slow.
#[inline(always)]
pub fn half_to_f32(bits: u16) -> f32 {
    let rest = u32::from(bits & 0x7fff);
    let size = match rest >> 10 {
        0 => rest as f32 / (1 << 24) as f32,
        31 => f32::from_bits(rest << 13 | 0xff << 23),
        _ => f32::from_bits((rest << 13) + ((127 - 15) << 23)),
    };
    f32::from_bits(size.to_bits() | u32::from(bits >> 15) << 31)
}
