//! Weights of four to eight bits, with a scale for each block of 32.
//!
//! The formats mean what they do in GGUF, so such a file's weights are only moved and never rounded
//! again. Their layout is our own: 32 rows lie side by side, as the kernels want them.

mod device;
#[cfg(target_arch = "x86_64")]
pub(crate) mod panel;
mod product;
mod round;
mod strip;

use bytes::Bytes;

pub(crate) use self::device::DeviceBlocks;
#[cfg(target_arch = "x86_64")]
pub(crate) use self::panel::Panels;
pub use self::round::round_to_blocks;
use self::strip::{BLOCK, OUTPUTS};
pub use self::strip::{BlockFormat, Superblock};

/// `[outputs, inputs]` weights in a [`BlockFormat`], as bytes that can be stored and multiplied as
/// they lie. Clones share them.
#[derive(Clone)]
pub struct BlockMatrix {
    bytes: Bytes,
    shape: [usize; 2],
    format: BlockFormat,
}

impl BlockMatrix {
    /// The bytes of a matrix are those of its slabs of rows, if all but the last are a multiple of
    /// this. So a large one need never be whole in memory.
    pub const ROW_STEP: usize = OUTPUTS;

    /// Whether rows of this length can be laid out. They must be whole blocks.
    pub fn fits(columns: usize) -> bool {
        // With this bound, the size of a strip cannot overflow.
        (1..1 << 24).contains(&columns) && columns.is_multiple_of(BLOCK)
    }

    /// Lays out rows of `columns`, each of which starts a new superblock.
    ///
    /// # Panics
    /// If they are not whole rows of whole blocks, or there are none.
    pub fn new(superblocks: &[Superblock], columns: usize, format: BlockFormat) -> Self {
        let per_row = columns.div_ceil(Superblock::COLUMNS);
        assert_eq!(superblocks.len() % per_row, 0, "the rows differ in length");
        let shape = [superblocks.len() / per_row, columns];
        let mut bytes = vec![0; Self::size(shape, format).expect("the rows are whole blocks")];
        let strips = bytes.chunks_mut(format.strip_size(columns / BLOCK));
        for (strip, rows) in strips.zip(superblocks.chunks(OUTPUTS * per_row)) {
            for (lane, row) in rows.chunks(per_row).enumerate() {
                format.pack(row, lane, strip);
            }
        }
        Self { bytes: bytes.into(), shape, format }
    }

    /// Takes what [`as_bytes`](Self::as_bytes) gave, without a copy. `None` if it is of another size.
    pub fn from_bytes(bytes: Bytes, shape: [usize; 2], format: BlockFormat) -> Option<Self> {
        (Self::size(shape, format)? == bytes.len()).then_some(Self { bytes, shape, format })
    }

    /// The weights as they lie. The length is a multiple of 64.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `[outputs, inputs]`
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// One row, as it was rounded.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn row(&self, row: usize) -> Vec<f32> {
        self.format.decode(&Vec::from_iter(self.superblocks(row)), self.shape[1])
    }

    pub(crate) fn to_rows(&self) -> Vec<f32> {
        (0..self.shape[0]).flat_map(|row| self.row(row)).collect()
    }

    fn superblocks(&self, row: usize) -> impl Iterator<Item = Superblock> {
        assert!(row < self.shape[0], "there is no row {row}");
        self.format.unpack(self.strip(row), row % OUTPUTS)
    }

    /// The strip that holds a row.
    fn strip(&self, row: usize) -> &[u8] {
        let size = self.format.strip_size(self.shape[1] / BLOCK);
        &self.bytes[row / OUTPUTS * size..][..size]
    }

    /// `None` for a shape that cannot be laid out.
    fn size([rows, columns]: [usize; 2], format: BlockFormat) -> Option<usize> {
        let fits = rows > 0 && Self::fits(columns);
        fits.then(|| rows.div_ceil(OUTPUTS).checked_mul(format.strip_size(columns / BLOCK)))?
    }
}

impl std::fmt::Debug for BlockMatrix {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "BlockMatrix({:?}, {})", self.shape, self.format.name())
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use half::f16;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Weights of about 1 at most.
    fn random_rows(shape: [usize; 2], format: BlockFormat, rng: &mut StdRng) -> Vec<Superblock> {
        let levels = 1 << format.bits();
        let superblock = |_| {
            let mut half = |most: f32| f16::from_f32(rng.random_range(-most..most)).to_bits();
            let factors = [half(0.01 / levels as f32), half(0.005)];
            let halves = std::array::from_fn(|_| half(2.0 / levels as f32).to_le_bytes());
            let scales = if format.scales_at() > 0 { rng.random() } else { halves };
            let integers = std::array::from_fn(|_| rng.random_range(0..levels) as u8);
            Superblock { factors, scales, integers }
        };
        (0..shape[0] * shape[1].div_ceil(Superblock::COLUMNS)).map(superblock).collect()
    }

    pub fn random_matrix(shape: [usize; 2], format: BlockFormat, rng: &mut StdRng) -> BlockMatrix {
        BlockMatrix::new(&random_rows(shape, format, rng), shape[1], format)
    }

    #[test]
    fn slabs_make_up_the_matrix_and_every_weight_is_kept() {
        let rng = &mut StdRng::seed_from_u64(1);
        for format in BlockFormat::ALL {
            for shape @ [_, columns] in [[1, 32], [16, 256], [37, 576]] {
                let rows = random_rows(shape, format, rng);
                let slabs = rows.chunks(OUTPUTS * columns.div_ceil(Superblock::COLUMNS));
                let slabs = slabs.map(|slab| BlockMatrix::new(slab, columns, format).bytes);
                let bytes = Bytes::from(Vec::from_iter(slabs).concat());
                let whole = BlockMatrix::from_bytes(bytes.clone(), shape, format).unwrap();
                assert_eq!(whole.to_rows(), format.decode(&rows, columns));
                for other in
                    [[65, columns], [1, 33], [0, 32], [1, 0], [usize::MAX, usize::MAX - 31]]
                {
                    assert!(BlockMatrix::from_bytes(bytes.clone(), other, format).is_none());
                }
            }
        }
    }
}
