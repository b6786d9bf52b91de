use std::arch::wasm32::*;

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
    unsafe { lanes::add_products::<Wasm>(format, strip, inputs, sums) }
}

/// The even bytes and the odd ones, each widened to 16 bits.
#[inline(always)]
fn widen(bytes: v128) -> [v128; 2] {
    [i16x8_shr(i16x8_shl(bytes, 8), 8), i16x8_shr(bytes, 8)]
}

struct Wasm;

#[allow(unsafe_op_in_unsafe_fn, reason = "each function needs just what the trait promises")]
impl Lanes for Wasm {
    const COUNT: usize = 4;
    const INTERLEAVES: bool = false;
    const SIGNED_BYTES: bool = true;
    type Words = v128;
    type Totals = v128;
    type Floats = v128;

    #[inline(always)]
    unsafe fn load(words: *const u8) -> v128 {
        v128_load(words.cast())
    }

    #[inline(always)]
    unsafe fn select(words: v128, right: i32, mask: u32) -> v128 {
        let count = right.unsigned_abs();
        let shifted = if right < 0 { u32x4_shl(words, count) } else { u32x4_shr(words, count) };
        v128_and(shifted, u32x4_splat(mask))
    }

    #[inline(always)]
    unsafe fn xor(left: v128, right: v128) -> v128 {
        v128_xor(left, right)
    }

    #[inline(always)]
    unsafe fn start(value: i32) -> v128 {
        i32x4_splat(value)
    }

    #[inline(always)]
    unsafe fn add_step(totals: v128, weights: v128, inputs: &Step, _: usize, _: usize) -> v128 {
        let weights = widen(weights);
        let inputs = widen(v128_load32_splat(inputs.as_ptr().cast()));
        let even = i32x4_dot_i16x8(weights[0], inputs[0]);
        i32x4_add(totals, i32x4_add(even, i32x4_dot_i16x8(weights[1], inputs[1])))
    }

    #[inline(always)]
    unsafe fn finish(totals: v128) -> v128 {
        f32x4_convert_i32x4(totals)
    }

    #[inline(always)]
    unsafe fn halves(pairs: *const u8) -> v128 {
        let values = pairs.cast::<[u16; 4]>().read_unaligned().map(half_to_f32);
        v128_load(values.as_ptr().cast())
    }

    #[inline(always)]
    unsafe fn signed_pairs(pairs: *const u8) -> [v128; 2] {
        let pairs = i32x4_load_extend_i16x4(pairs.cast());
        [i32x4_shr(i32x4_shl(pairs, 24), 24), i32x4_shr(pairs, 8)].map(|it| f32x4_convert_i32x4(it))
    }

    #[inline(always)]
    unsafe fn splat(value: f32) -> v128 {
        f32x4_splat(value)
    }

    #[inline(always)]
    unsafe fn mul(left: v128, right: v128) -> v128 {
        f32x4_mul(left, right)
    }

    #[inline(always)]
    unsafe fn mul_add(left: v128, right: v128, sum: v128) -> v128 {
        f32x4_add(f32x4_mul(left, right), sum)
    }
}
