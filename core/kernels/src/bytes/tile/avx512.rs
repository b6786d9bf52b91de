use std::arch::x86_64::{
    __m512i, _MM_HINT_T0, _mm_prefetch, _mm256_loadu_si256, _mm512_cvtepi8_epi16,
    _mm512_dpwssd_epi32, _mm512_set1_epi32, _mm512_setzero_si512,
};

use super::{COLUMNS, Group, Pair};

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw")
}

/// Takes two strips, because with one, fetching the inputs takes longer than multiplying them.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub fn sums<const R: usize>(rows: [&[Pair]; R], strips: [&[Group]; 2]) -> [[[i32; COLUMNS]; R]; 2] {
    let length = strips[0].len();
    let rows: [*const i32; R] = std::array::from_fn(|row| rows[row][..length].as_ptr().cast());
    // The same place in the next two strips.
    let ahead = 2 * size_of_val(strips[0]);
    let mut sums = [[_mm512_setzero_si512(); R]; 2];
    for (at, (first, second)) in strips[0].iter().zip(&strips[1][..length]).enumerate() {
        let weights = [first, second].map(|group| {
            _mm_prefetch::<_MM_HINT_T0>(group.as_ptr().wrapping_add(ahead).cast());
            // SAFETY: a group is 32 bytes long.
            _mm512_cvtepi8_epi16(unsafe { _mm256_loadu_si256(group.as_ptr().cast()) })
        });
        for row in 0..R {
            // SAFETY: the row was cut to one pair of four bytes for each group.
            let pair = _mm512_set1_epi32(unsafe { rows[row].add(at).read_unaligned() });
            for strip in 0..2 {
                sums[strip][row] = _mm512_dpwssd_epi32(sums[strip][row], pair, weights[strip]);
            }
        }
    }
    // SAFETY: a vector is sixteen integers.
    unsafe { std::mem::transmute_copy::<[[__m512i; R]; 2], [[[i32; COLUMNS]; R]; 2]>(&sums) }
}
