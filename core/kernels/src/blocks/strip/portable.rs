use std::array::from_fn;

use super::format::half_to_f32;
use super::lanes::{self, Lanes, Step};
use super::{BlockFormat, InputBlock, Sums};

/// # Safety
/// As for [`lanes::add_products`].
pub unsafe fn add_products(
    format: BlockFormat,
    strip: &[u8],
    inputs: &[InputBlock],
    sums: &mut [Sums],
) {
    // SAFETY: the caller's promise is the same.
    unsafe { lanes::add_products::<Portable>(format, strip, inputs, sums) }
}

struct Portable;

#[allow(unsafe_op_in_unsafe_fn, reason = "each function needs just what the trait promises")]
impl Lanes for Portable {
    const COUNT: usize = 4;
    const INTERLEAVES: bool = false;
    const SIGNED_BYTES: bool = false;
    type Words = [u32; 4];
    type Totals = [i32; 4];
    type Floats = [f32; 4];

    #[inline(always)]
    unsafe fn load(words: *const u8) -> [u32; 4] {
        words.cast::<[[u8; 4]; 4]>().read().map(u32::from_le_bytes)
    }

    #[inline(always)]
    unsafe fn select(words: [u32; 4], right: i32, mask: u32) -> [u32; 4] {
        words.map(|word| if right < 0 { word << -right } else { word >> right } & mask)
    }

    #[inline(always)]
    unsafe fn xor(left: [u32; 4], right: [u32; 4]) -> [u32; 4] {
        from_fn(|lane| left[lane] ^ right[lane])
    }

    #[inline(always)]
    unsafe fn start(value: i32) -> [i32; 4] {
        [value; 4]
    }

    #[inline(always)]
    unsafe fn add_step(
        totals: [i32; 4],
        weights: [u32; 4],
        inputs: &Step,
        _: usize,
        _: usize,
    ) -> [i32; 4] {
        from_fn(|lane| {
            let pairs = weights[lane].to_le_bytes().into_iter().zip(inputs);
            totals[lane]
                + pairs.map(|(weight, &input)| i32::from(weight) * i32::from(input)).sum::<i32>()
        })
    }

    #[inline(always)]
    unsafe fn finish(totals: [i32; 4]) -> [f32; 4] {
        totals.map(|total| total as f32)
    }

    #[inline(always)]
    unsafe fn halves(pairs: *const u8) -> [f32; 4] {
        pairs.cast::<[[u8; 2]; 4]>().read().map(u16::from_le_bytes).map(half_to_f32)
    }

    #[inline(always)]
    unsafe fn signed_pairs(pairs: *const u8) -> [[f32; 4]; 2] {
        let pairs = pairs.cast::<[[i8; 2]; 4]>().read();
        from_fn(|at| pairs.map(|pair| f32::from(pair[at])))
    }

    #[inline(always)]
    unsafe fn splat(value: f32) -> [f32; 4] {
        [value; 4]
    }

    #[inline(always)]
    unsafe fn mul(left: [f32; 4], right: [f32; 4]) -> [f32; 4] {
        from_fn(|lane| left[lane] * right[lane])
    }

    #[inline(always)]
    unsafe fn mul_add(left: [f32; 4], right: [f32; 4], sum: [f32; 4]) -> [f32; 4] {
        from_fn(|lane| left[lane] * right[lane] + sum[lane])
    }
}
