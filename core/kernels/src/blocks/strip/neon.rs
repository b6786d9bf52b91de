use std::arch::aarch64::*;
use std::arch::asm;

use super::format::STEPS;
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
    unsafe { lanes::add_products::<Neon<false>>(format, strip, inputs, sums) }
}

/// # Safety
/// As for [`lanes::add_products`].
#[target_feature(enable = "dotprod")]
pub unsafe fn add_products_with_dot(
    format: BlockFormat,
    strip: &[u8],
    inputs: &[InputBlock],
    sums: &mut [Sums],
) {
    // SAFETY: the caller's promise is the same.
    unsafe { lanes::add_products::<Neon<true>>(format, strip, inputs, sums) }
}

/// Adds the products of each lane's four bytes. The intrinsic is not stable yet.
#[inline]
#[target_feature(enable = "dotprod")]
fn add_dot(mut sums: int32x4_t, left: int8x16_t, right: int8x16_t) -> int32x4_t {
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums,
            in(vreg) left,
            in(vreg) right,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

struct Neon<const DOT: bool>;

#[allow(unsafe_op_in_unsafe_fn, reason = "each function needs just what the trait promises")]
impl<const DOT: bool> Lanes for Neon<DOT> {
    const COUNT: usize = 4;
    const INTERLEAVES: bool = DOT;
    const SIGNED_BYTES: bool = true;
    type Words = uint32x4_t;
    type Totals = (int32x4_t, [int16x8_t; 2]);
    type Floats = float32x4_t;

    #[inline(always)]
    unsafe fn load(words: *const u8) -> uint32x4_t {
        vreinterpretq_u32_u8(vld1q_u8(words))
    }

    #[inline(always)]
    unsafe fn select(words: uint32x4_t, right: i32, mask: u32) -> uint32x4_t {
        vandq_u32(vshlq_u32(words, vdupq_n_s32(-right)), vdupq_n_u32(mask))
    }

    #[inline(always)]
    unsafe fn xor(left: uint32x4_t, right: uint32x4_t) -> uint32x4_t {
        veorq_u32(left, right)
    }

    #[inline(always)]
    unsafe fn start(value: i32) -> (int32x4_t, [int16x8_t; 2]) {
        (vdupq_n_s32(value), [vdupq_n_s16(0); 2])
    }

    #[inline(always)]
    unsafe fn add_step(
        totals: (int32x4_t, [int16x8_t; 2]),
        weights: uint32x4_t,
        inputs: &Step,
        bits: usize,
        at: usize,
    ) -> (int32x4_t, [int16x8_t; 2]) {
        let (wide, narrow) = totals;
        let weights = vreinterpretq_s8_u32(weights);
        let inputs =
            vreinterpretq_s8_s32(vdupq_n_s32(inputs.as_ptr().cast::<i32>().read_unaligned()));
        if DOT {
            return (add_dot(wide, weights, inputs), narrow);
        }
        let low = vmlal_s8(narrow[0], vget_low_s8(weights), vget_low_s8(inputs));
        let high = vmlal_high_s8(narrow[1], weights, inputs);
        // So many steps add up within 16 bits.
        if !(at + 1).is_multiple_of((256_usize >> bits).clamp(2, STEPS)) {
            return (wide, [low, high]);
        }
        (vaddq_s32(wide, vpaddq_s32(vpaddlq_s16(low), vpaddlq_s16(high))), [vdupq_n_s16(0); 2])
    }

    #[inline(always)]
    unsafe fn finish(totals: (int32x4_t, [int16x8_t; 2])) -> float32x4_t {
        vcvtq_f32_s32(totals.0)
    }

    #[inline(always)]
    unsafe fn halves(pairs: *const u8) -> float32x4_t {
        let floats;
        asm!(
        "fcvtl {0:v}.4s, {1:v}.4h",
        lateout(vreg) floats,
        in(vreg) vld1_u8(pairs),
        options(pure, nomem, nostack, preserves_flags),
        );
        floats
    }

    #[inline(always)]
    unsafe fn signed_pairs(pairs: *const u8) -> [float32x4_t; 2] {
        let pairs = vmovl_s16(vreinterpret_s16_u8(vld1_u8(pairs)));
        let first = vshrq_n_s32::<24>(vshlq_n_s32::<24>(pairs));
        [vcvtq_f32_s32(first), vcvtq_f32_s32(vshrq_n_s32::<8>(pairs))]
    }

    #[inline(always)]
    unsafe fn splat(value: f32) -> float32x4_t {
        vdupq_n_f32(value)
    }

    #[inline(always)]
    unsafe fn mul(left: float32x4_t, right: float32x4_t) -> float32x4_t {
        vmulq_f32(left, right)
    }

    #[inline(always)]
    unsafe fn mul_add(left: float32x4_t, right: float32x4_t, sum: float32x4_t) -> float32x4_t {
        vfmaq_f32(sum, left, right)
    }
}
