use std::arch::x86_64::*;

use super::lanes::{self, Lanes, Step};
use super::{BlockFormat, InputBlock, Sums};

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx512vnni")
}

/// # Safety
/// As for [`lanes::add_products`].
#[target_feature(enable = "avx512f,avx512vnni")]
pub unsafe fn add_products(
    format: BlockFormat,
    strip: &[u8],
    inputs: &[InputBlock],
    sums: &mut [Sums],
) {
    // SAFETY: the caller's promise is the same.
    unsafe { lanes::add_products::<Avx512>(format, strip, inputs, sums) }
}

struct Avx512;

#[allow(unsafe_op_in_unsafe_fn, reason = "each function needs just what the trait promises")]
impl Lanes for Avx512 {
    const COUNT: usize = 16;
    const SIGNED_BYTES: bool = false;
    type Words = __m512i;
    type Floats = __m512;

    #[inline(always)]
    unsafe fn prefetch(bytes: *const u8) {
        _mm_prefetch::<_MM_HINT_T0>(bytes.cast());
    }

    #[inline(always)]
    unsafe fn load(words: *const u8) -> __m512i {
        _mm512_loadu_si512(words.cast())
    }

    #[inline(always)]
    unsafe fn select(words: __m512i, right: i32, mask: u32) -> __m512i {
        let count = _mm512_set1_epi32(right.abs());
        let shifted = if right < 0 {
            _mm512_sllv_epi32(words, count)
        } else {
            _mm512_srlv_epi32(words, count)
        };
        _mm512_and_si512(shifted, _mm512_set1_epi32(mask as i32))
    }

    #[inline(always)]
    unsafe fn xor(left: __m512i, right: __m512i) -> __m512i {
        _mm512_xor_si512(left, right)
    }

    #[inline(always)]
    unsafe fn dot(_: usize, start: i32, weights: &[__m512i], inputs: &[Step]) -> __m512 {
        let mut sums = _mm512_set1_epi32(start);
        for (weights, step) in weights.iter().zip(inputs) {
            let step = _mm512_set1_epi32(step.as_ptr().cast::<i32>().read_unaligned());
            sums = _mm512_dpbusd_epi32(sums, *weights, step);
        }
        _mm512_cvtepi32_ps(sums)
    }

    #[inline(always)]
    unsafe fn halves(pairs: *const u8) -> __m512 {
        _mm512_cvtph_ps(_mm256_loadu_si256(pairs.cast()))
    }

    #[inline(always)]
    unsafe fn signed_pairs(pairs: *const u8) -> [__m512; 2] {
        let pairs = _mm512_cvtepi16_epi32(_mm256_loadu_si256(pairs.cast()));
        let first = _mm512_srai_epi32::<24>(_mm512_slli_epi32::<24>(pairs));
        [_mm512_cvtepi32_ps(first), _mm512_cvtepi32_ps(_mm512_srai_epi32::<8>(pairs))]
    }

    #[inline(always)]
    unsafe fn splat(value: f32) -> __m512 {
        _mm512_set1_ps(value)
    }

    #[inline(always)]
    unsafe fn mul(left: __m512, right: __m512) -> __m512 {
        _mm512_mul_ps(left, right)
    }

    #[inline(always)]
    unsafe fn mul_add(left: __m512, right: __m512, sum: __m512) -> __m512 {
        _mm512_fmadd_ps(left, right, sum)
    }
}
