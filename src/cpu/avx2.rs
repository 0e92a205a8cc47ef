//! The AVX2 kernel: the four line directions fill the four lanes of a vector.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::lines::{INNER_COLUMNS, RAYS};
use super::{
    DENSE_INPUTS, DenseWeights, Floats, HIDDEN_SHIFT, Kernel, Lanes, ROW_WIDTH, Row, Units,
};

/// Proof that the processor has the features named on [`with_features`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn or_lanes(self, lanes: __m256i) -> u64 {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let (low, high) = (_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
            let pair = _mm_or_si128(low, high);
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[inline(never)]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(always)]
fn steps(times: u64) -> __m256i {
    cast([times, 8 * times, 7 * times, 9 * times])
}

#[inline(always)]
pub(super) fn splat(word: u64) -> __m256i {
    cast([word; 4])
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let inner = cast([INNER_COLUMNS, !0, INNER_COLUMNS, INNER_COLUMNS]);
        let (one, two, own) = (steps(1), steps(2), splat(mover));
        // SAFETY: `self` proves that AVX2 is present.
        let ends = unsafe {
            let flippable = _mm256_and_si256(splat(opponent), inner);
            let mut up = _mm256_and_si256(flippable, _mm256_sllv_epi64(own, one));
            let mut down = _mm256_and_si256(flippable, _mm256_srlv_epi64(own, one));
            up = _mm256_or_si256(up, _mm256_and_si256(flippable, _mm256_sllv_epi64(up, one)));
            down = _mm256_or_si256(down, _mm256_and_si256(flippable, _mm256_srlv_epi64(down, one)));
            let above = _mm256_and_si256(flippable, _mm256_sllv_epi64(flippable, one));
            let below = _mm256_srlv_epi64(above, one);
            for _ in 0..2 {
                up = _mm256_or_si256(up, _mm256_and_si256(above, _mm256_sllv_epi64(up, two)));
                down = _mm256_or_si256(down, _mm256_and_si256(below, _mm256_srlv_epi64(down, two)));
            }
            _mm256_or_si256(_mm256_sllv_epi64(up, one), _mm256_srlv_epi64(down, one))
        };
        self.or_lanes(ends) & !(mover | opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: u8) -> u64 {
        let rays = &RAYS[usize::from(square & 63)];
        let (rising, falling) = (cast(rays.rising), cast(rays.falling));
        let (own, other) = (splat(mover), splat(opponent));
        // SAFETY: `self` proves that AVX2 is present.
        let flips = unsafe {
            // Rising: a borrow runs up to the first square that is not the opponent's.
            let stops = _mm256_andnot_si256(other, rising);
            let borrowed = _mm256_xor_si256(stops, _mm256_add_epi64(stops, splat(!0)));
            let with_end = _mm256_and_si256(borrowed, rising);
            let run = _mm256_andnot_si256(own, with_end);
            let up = _mm256_andnot_si256(_mm256_cmpeq_epi64(run, with_end), run);

            // Falling: drop all beyond our nearest disc, which must lie above every gap.
            let anchors = _mm256_and_si256(own, falling);
            let gaps = _mm256_xor_si256(_mm256_andnot_si256(other, falling), anchors);
            let mut beyond = anchors;
            for distance in [1, 2, 4] {
                beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, steps(distance)));
            }
            let closed = _mm256_and_si256(falling, _mm256_cmpgt_epi64(anchors, gaps));
            _mm256_or_si256(up, _mm256_andnot_si256(beyond, closed))
        };
        self.or_lanes(flips)
    }

    #[inline(always)]
    fn lowest_from(self, keys: &Lanes, floor: u16) -> u16 {
        let [low, high]: [__m128i; 2] = cast(*keys);
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let floors = _mm_set1_epi16(floor as i16);
            let above = _mm_min_epu16(_mm_sub_epi16(low, floors), _mm_sub_epi16(high, floors));
            _mm_cvtsi128_si32(_mm_minpos_epu16(above)) as u16 + floor
        }
    }

    #[inline(always)]
    fn full_lines(self, occupied: u64) -> [u64; 4] {
        let (mut up, mut down) = (splat(!occupied), splat(!occupied));
        for distance in [1, 2, 4] {
            let left = super::lines::COLUMN_A * (0xff >> distance);
            let right = left << distance;
            // SAFETY: `self` proves that AVX2 is present.
            unsafe {
                let rises = _mm256_and_si256(up, cast([left, !0, right, left]));
                let falls = _mm256_and_si256(down, cast([right, !0, left, right]));
                up = _mm256_or_si256(up, _mm256_sllv_epi64(rises, steps(distance)));
                down = _mm256_or_si256(down, _mm256_srlv_epi64(falls, steps(distance)));
            }
        }
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { _mm256_xor_si256(_mm256_or_si256(up, down), splat(!0)) })
    }

    #[inline(always)]
    fn accumulate<'a>(
        self,
        bias: &[i16; ROW_WIDTH],
        count: usize,
        row: impl Fn(usize) -> &'a Row,
    ) -> [u8; ROW_WIDTH] {
        let [mut low, mut high]: [__m256i; 2] = cast(*bias);
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            for index in 0..count {
                let [first, second]: [__m128i; 2] = cast(*row(index));
                low = _mm256_add_epi16(low, _mm256_cvtepi8_epi16(first));
                high = _mm256_add_epi16(high, _mm256_cvtepi8_epi16(second));
            }
            cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(low, high)))
        }
    }

    #[inline(always)]
    fn dense(self, inputs: &[u8; DENSE_INPUTS], weights: &DenseWeights) -> Units {
        let mut sums = [splat(0); 2];
        // Through memory, each broadcast is a plain load and leaves the shuffle ports free.
        let inputs = std::hint::black_box(inputs);
        for (inputs, weights) in inputs.as_chunks::<4>().0.iter().zip(weights) {
            let weights: [__m256i; 2] = cast(*weights);
            // SAFETY: `self` proves that AVX2 is present.
            unsafe {
                let inputs = _mm256_set1_epi32(i32::from_le_bytes(*inputs));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    let pairs = _mm256_maddubs_epi16(inputs, weights);
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                }
            }
        }
        cast(sums)
    }

    #[inline(always)]
    fn weigh(self, sums: Units, biases: [&Units; 3], weights: &Units) -> i32 {
        let halves = cast::<Units, [__m256i; 2]>;
        let floors = [cast([i32::MIN, 0, 0, 0, 0, 0, 0, 0]), splat(0)];
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let mut total = splat(0);
            for (half, floor) in [0, 1].into_iter().zip(floors) {
                let mut sum = halves(sums)[half];
                for biases in biases {
                    sum = _mm256_add_epi32(sum, halves(*biases)[half]);
                }
                let active = _mm256_srai_epi32::<HIDDEN_SHIFT>(_mm256_max_epi32(sum, floor));
                total = _mm256_add_epi32(total, _mm256_mullo_epi32(active, halves(*weights)[half]));
            }
            let four =
                _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }

    #[inline(always)]
    fn add(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { _mm256_add_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn subtract(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { _mm256_sub_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn multiply_add(self, sum: Floats, a: Floats, b: Floats) -> Floats {
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { _mm256_add_ps(cast(sum), _mm256_mul_ps(cast(a), cast(b))) })
    }

    #[inline(always)]
    fn prefetch<T>(self, place: &T) {
        // SAFETY: a prefetch has no effect but on the cache, and SSE is baseline.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast()) }
    }
}
