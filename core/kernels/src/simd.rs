//! Loops that the compiler turns into vector code, with the instruction set chosen at run time.

/// Runs `work` compiled for AVX2 where the processor has it. `work` is told whether multiplying and
/// adding is one instruction.
///
/// Only code that is inlined into `work` benefits, so mark the closure and all that it calls
/// `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorized<T>(work: impl FnOnce(bool) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<T>(work: impl FnOnce(bool) -> T) -> T {
            work(true)
        }
        // SAFETY: the processor has both features.
        return unsafe { with_avx2(work) };
    }
    work(cfg!(target_arch = "aarch64"))
}

/// `left * right + sum`. Without the instruction, `mul_add` would be a slow library call.
#[inline(always)]
pub(crate) fn multiply_add(left: f32, right: f32, sum: f32, fused: bool) -> f32 {
    if fused { left.mul_add(right, sum) } else { left * right + sum }
}

/// Asks for the first sixteen values, so that they have arrived by the time they are used.
#[inline(always)]
pub(crate) fn prefetch(values: &[f32]) {
    #[cfg(target_arch = "x86_64")]
    for offset in [0, 15] {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch is only a hint and never faults, and every x86-64 has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(offset).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}

const LANES: usize = 8;

/// The dot product of two slices of equal length.
#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let (left, left_rest) = left.as_chunks::<LANES>();
    let (right, right_rest) = right.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    let rest: f32 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
    sums.iter().sum::<f32>() + rest
}

/// `target += factor * source`
#[inline(always)]
pub(crate) fn add_scaled(target: &mut [f32], factor: f32, source: &[f32]) {
    let (target, target_rest) = target.as_chunks_mut::<LANES>();
    let (source, source_rest) = source.as_chunks::<LANES>();
    for (target, source) in target.iter_mut().zip(source) {
        *target = std::array::from_fn(|lane| target[lane] + factor * source[lane]);
    }
    for (target, source) in target_rest.iter_mut().zip(source_rest) {
        *target += factor * source;
    }
}
