use std::arch::aarch64::*;
use std::arch::asm;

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
    const SIGNED_BYTES: bool = true;
    type Words = uint32x4_t;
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
    unsafe fn dot(bits: usize, start: i32, weights: &[uint32x4_t], inputs: &[Step]) -> float32x4_t {
        // So many steps add up within 16 bits.
        let run = (256_usize >> bits).clamp(2, inputs.len());
        let mut sums = vdupq_n_s32(start);
        let mut narrow = [vdupq_n_s16(0); 2];
        for (at, (&weights, step)) in weights.iter().zip(inputs).enumerate() {
            let weights = vreinterpretq_s8_u32(weights);
            let step =
                vreinterpretq_s8_s32(vdupq_n_s32(step.as_ptr().cast::<i32>().read_unaligned()));
            if DOT {
                sums = add_dot(sums, weights, step);
                continue;
            }
            narrow[0] = vmlal_s8(narrow[0], vget_low_s8(weights), vget_low_s8(step));
            narrow[1] = vmlal_high_s8(narrow[1], weights, step);
            if (at + 1) % run == 0 {
                sums = vaddq_s32(sums, vpaddq_s32(vpaddlq_s16(narrow[0]), vpaddlq_s16(narrow[1])));
                narrow = [vdupq_n_s16(0); 2];
            }
        }
        vcvtq_f32_s32(sums)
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
