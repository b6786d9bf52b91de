use std::arch::x86_64::*;

use super::lanes::{self, Lanes, Step};
use super::{BlockFormat, InputBlock, Sums};

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c")
}

pub fn has_vnni() -> bool {
    is_available() && is_x86_feature_detected!("avxvnni")
}

/// # Safety
/// As for [`lanes::add_products`].
#[target_feature(enable = "avx2,fma,f16c")]
pub unsafe fn add_products(
    format: BlockFormat,
    strip: &[u8],
    inputs: &[InputBlock],
    sums: &mut [Sums],
) {
    // SAFETY: the caller's promise is the same.
    unsafe { lanes::add_products::<Avx2<false>>(format, strip, inputs, sums) }
}

/// # Safety
/// As for [`lanes::add_products`].
#[target_feature(enable = "avx2,fma,f16c,avxvnni")]
pub unsafe fn add_products_with_vnni(
    format: BlockFormat,
    strip: &[u8],
    inputs: &[InputBlock],
    sums: &mut [Sums],
) {
    // SAFETY: the caller's promise is the same.
    unsafe { lanes::add_products::<Avx2<true>>(format, strip, inputs, sums) }
}

struct Avx2<const VNNI: bool>;

#[allow(unsafe_op_in_unsafe_fn, reason = "each function needs just what the trait promises")]
impl<const VNNI: bool> Lanes for Avx2<VNNI> {
    const COUNT: usize = 8;
    const INTERLEAVES: bool = VNNI;
    const SIGNED_BYTES: bool = !VNNI;
    type Words = __m256i;
    type Totals = [__m256i; 2];
    type Floats = __m256;

    #[inline(always)]
    unsafe fn prefetch(bytes: *const u8) {
        _mm_prefetch::<_MM_HINT_T0>(bytes.cast());
    }

    #[inline(always)]
    unsafe fn load(words: *const u8) -> __m256i {
        _mm256_loadu_si256(words.cast())
    }

    #[inline(always)]
    unsafe fn select(words: __m256i, right: i32, mask: u32) -> __m256i {
        let count = _mm256_set1_epi32(right.abs());
        let shifted = if right < 0 {
            _mm256_sllv_epi32(words, count)
        } else {
            _mm256_srlv_epi32(words, count)
        };
        _mm256_and_si256(shifted, _mm256_set1_epi32(mask as i32))
    }

    #[inline(always)]
    unsafe fn xor(left: __m256i, right: __m256i) -> __m256i {
        _mm256_xor_si256(left, right)
    }

    #[inline(always)]
    unsafe fn start(value: i32) -> [__m256i; 2] {
        [_mm256_set1_epi32(value), _mm256_setzero_si256()]
    }

    #[inline(always)]
    unsafe fn add_step(
        totals: [__m256i; 2],
        weights: __m256i,
        inputs: &Step,
        bits: usize,
        at: usize,
    ) -> [__m256i; 2] {
        let [wide, narrow] = totals;
        let inputs = _mm256_set1_epi32(inputs.as_ptr().cast::<i32>().read_unaligned());
        if VNNI {
            return [_mm256_dpbusd_avx_epi32(wide, weights, inputs), narrow];
        }
        let pairs = match bits {
            // The first factor is unsigned, so the weight's sign moves to the input.
            8 => _mm256_maddubs_epi16(_mm256_abs_epi8(weights), _mm256_sign_epi8(inputs, weights)),
            _ => _mm256_maddubs_epi16(weights, inputs),
        };
        let narrow = _mm256_add_epi16(narrow, pairs);
        // So many steps add up within 16 bits.
        if !(at + 1).is_multiple_of((128_usize >> bits).max(1)) {
            return [wide, narrow];
        }
        let widened = _mm256_madd_epi16(narrow, _mm256_set1_epi16(1));
        [_mm256_add_epi32(wide, widened), _mm256_setzero_si256()]
    }

    #[inline(always)]
    unsafe fn finish(totals: [__m256i; 2]) -> __m256 {
        _mm256_cvtepi32_ps(totals[0])
    }

    #[inline(always)]
    unsafe fn halves(pairs: *const u8) -> __m256 {
        _mm256_cvtph_ps(_mm_loadu_si128(pairs.cast()))
    }

    #[inline(always)]
    unsafe fn signed_pairs(pairs: *const u8) -> [__m256; 2] {
        let pairs = _mm256_cvtepi16_epi32(_mm_loadu_si128(pairs.cast()));
        let first = _mm256_srai_epi32::<24>(_mm256_slli_epi32::<24>(pairs));
        [_mm256_cvtepi32_ps(first), _mm256_cvtepi32_ps(_mm256_srai_epi32::<8>(pairs))]
    }

    #[inline(always)]
    unsafe fn splat(value: f32) -> __m256 {
        _mm256_set1_ps(value)
    }

    #[inline(always)]
    unsafe fn mul(left: __m256, right: __m256) -> __m256 {
        _mm256_mul_ps(left, right)
    }

    #[inline(always)]
    unsafe fn mul_add(left: __m256, right: __m256, sum: __m256) -> __m256 {
        _mm256_fmadd_ps(left, right, sum)
    }
}
