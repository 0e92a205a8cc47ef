//! The AVX2 kernel: the four line directions fill the four lanes of a vector.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::children::{CORNERS, Child, Children};
use super::gathers::{FROM_BOARD, FROM_SIGHT, PACKED, Picks};
use super::lines::{INNER_COLUMNS, UPRIGHT, Upright};
use super::siblings::{self, Flanked, Vectors};
use super::sight::{Layout, PLACED};
use super::{
    Bytes, DenseWeights, Floats, HIDDEN, HIDDEN_SHIFT, Kernel, LAST_SHIFT, Lanes, PAIR_SHIFT,
    ROUNDING, Units, Words,
};

/// Proof that the processor has the features named on [`with_features`].
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// In each lane, the other side's discs at the low end of a ray, if one of our own closes them.
    #[inline(always)]
    fn closed_runs(self, own: __m256i, other: __m256i, ray: __m256i) -> __m256i {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            // Negating the gaps sends a carry along the ray, which stops at the first gap.
            let carried = _mm256_sub_epi64(splat(0), _mm256_andnot_si256(other, ray));
            let run = _mm256_andnot_si256(carried, _mm256_and_si256(other, ray));
            let closer = _mm256_and_si256(carried, _mm256_and_si256(own, ray));
            _mm256_andnot_si256(_mm256_cmpeq_epi64(closer, splat(0)), run)
        }
    }

    #[inline(always)]
    pub(super) fn flanked(self, mover: u64, opponent: u64) -> Flanked {
        let inner = cast([INNER_COLUMNS, !0, INNER_COLUMNS, INNER_COLUMNS]);
        let one = steps(1);
        let two = steps(2);
        let own = splat(mover);
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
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
            Flanked { rising: cast(down), falling: cast(up) }
        }
    }

    /// Plays the four lowest of `moves`, removes them from it, and fills a quarter of `children`.
    /// Returns their keys in the low half of a vector.
    #[inline(always)]
    fn expand_four(
        self,
        board: [u64; 2],
        flanked: &Flanked,
        moves: &mut u64,
        children: &mut Children,
        quarter: usize,
    ) -> __m128i {
        let mut squares = 0;
        for lane in 0..4 {
            squares |= moves.trailing_zeros() << (8 * lane);
            *moves &= moves.wrapping_sub(1);
        }
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let squares = _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(squares as i32));
            let [flips, replies] = siblings::play(self, board, flanked, squares);
            children.flips.as_chunks_mut::<4>().0[quarter] = cast(flips);
            children.moves.as_chunks_mut::<4>().0[quarter] = cast(replies);

            // AVX2 counts bits only by a table of nibbles.
            let table: __m256i = cast([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
            let count =
                |bits, mask| _mm256_shuffle_epi8(table, _mm256_and_si256(bits, splat(mask)));
            let high = _mm256_srli_epi64::<4>(replies);
            let nibbles = 0x0f0f_0f0f_0f0f_0f0f;
            let all = _mm256_add_epi8(count(replies, nibbles), count(high, nibbles));
            let corners = _mm256_add_epi8(
                count(replies, CORNERS & nibbles),
                count(high, (CORNERS >> 4) & nibbles),
            );
            let counts = _mm256_sad_epu8(_mm256_add_epi8(all, corners), splat(0));
            let indices: __m256i =
                cast([0, 1, 2, 3].map(|lane| (4 * quarter as u64 + lane) << Child::INDEX_SHIFT));
            // A lane without a move has the square 64, and its key becomes `Child::NONE`.
            let names = _mm256_or_si256(
                _mm256_or_si256(squares, indices),
                _mm256_cmpeq_epi64(squares, splat(64)),
            );
            let keys =
                _mm256_or_si256(_mm256_slli_epi64::<{ Child::REPLIES_SHIFT }>(counts), names);
            let keys = _mm256_shuffle_epi8(
                keys,
                cast([[0x0908_0100u32, !0, !0, !0], [!0, 0x0908_0100, !0, !0]]),
            );
            _mm_or_si128(_mm256_castsi256_si128(keys), _mm256_extracti128_si256::<1>(keys))
        }
    }

    /// The bits of `word` that make the sight of `square`.
    #[inline(always)]
    fn pick(self, word: u64, picks: &Picks, square: u8) -> u64 {
        let bits = cast(picks.bits);
        // SAFETY: `self` proves that AVX2 is present.
        let lines = unsafe {
            let bytes = _mm256_shuffle_epi8(splat(word), cast(picks.bytes));
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(bytes, bits), bits))
        };
        (u64::from(lines as u32) * 0x1_0000_0001) & PACKED[usize::from(square & 63)].rays
    }

    #[inline(always)]
    fn or_lanes(self, lanes: __m256i) -> u64 {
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

impl Vectors for Avx2 {
    type Vector = __m256i;
    const REVERSALS: __m256i = bytemuck::must_cast([siblings::REVERSALS; 2]);

    #[inline(always)]
    fn splat(self, word: u64) -> __m256i {
        splat(word)
    }

    siblings::instructions! {
        and _mm256_and_si256, or _mm256_or_si256, xor _mm256_xor_si256, sum _mm256_add_epi64,
        shift_up _mm256_sllv_epi64, shift_down _mm256_srlv_epi64, shuffle _mm256_shuffle_epi8
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let Flanked { rising, falling } = self.flanked(mover, opponent);
        // SAFETY: `self` proves that AVX2 is present.
        let ends = unsafe {
            let above = _mm256_sllv_epi64(cast(falling), steps(1));
            _mm256_or_si256(above, _mm256_srlv_epi64(cast(rising), steps(1)))
        };
        self.or_lanes(ends) & !(mover | opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: u8) -> u64 {
        let Upright { rising, falling, gather, scatter } = UPRIGHT[usize::from(square & 63)];
        let (own, other) = (splat(mover), splat(opponent));
        // SAFETY: `self` proves that AVX2 is present.
        let flips = unsafe {
            let [turned_own, turned_other] =
                [_mm256_shuffle_epi8(own, cast(gather)), _mm256_shuffle_epi8(other, cast(gather))];
            let turned = self.closed_runs(turned_own, turned_other, cast(falling));
            // The row's lane has a disc in each byte, and their sum is the row again.
            let turned = _mm256_blend_epi32::<0b11>(turned, _mm256_sad_epu8(turned, splat(0)));
            let down = _mm256_shuffle_epi8(turned, cast(scatter));
            _mm256_or_si256(self.closed_runs(own, other, cast(rising)), down)
        };
        self.or_lanes(flips)
    }

    #[inline(always)]
    fn expand(self, mover: u64, opponent: u64, mut moves: u64, children: &mut Children) {
        let flanked = self.flanked(mover, opponent);
        // Keeping these in memory makes each broadcast a plain load, which is faster.
        let flanked = std::hint::black_box(&flanked);
        for quarter in 0..4 {
            let keys = self.expand_four([mover, opponent], flanked, &mut moves, children, quarter);
            children.keys.as_chunks_mut::<4>().0[quarter] = cast::<_, [[u16; 4]; 2]>(keys)[0];
            if moves == 0 {
                break;
            }
        }
    }

    #[inline(always)]
    fn layout(self, square: u8) -> Option<Layout> {
        Some(PACKED[usize::from(square & 63)])
    }

    #[inline(always)]
    fn gather(self, discs: u64, square: u8) -> u64 {
        self.pick(discs, &FROM_BOARD[usize::from(square & 63)], square)
    }

    #[inline(always)]
    fn regather(self, flips: u64, from: u8, to: u8) -> u64 {
        let picks = &FROM_SIGHT[usize::from(from & 63)][usize::from(to & 63)];
        self.pick(flips | 1 << PLACED, picks, to)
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
    fn pool(self, views: [Bytes; 8]) -> [Words; 2] {
        let mut sums = [splat(0); 2];
        let mut squares: [__m256i; 2] = cast([ROUNDING; 32]);
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            for pair in cast::<_, [[__m256i; 2]; 4]>(views) {
                let a = _mm256_max_epi8(pair[0], splat(0));
                let b = _mm256_max_epi8(pair[1], splat(0));
                let halves = [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)];
                for (half, both) in halves.into_iter().enumerate() {
                    let sum = _mm256_maddubs_epi16(both, cast([1i8; 32]));
                    let square = _mm256_srai_epi16::<PAIR_SHIFT>(_mm256_maddubs_epi16(both, both));
                    sums[half] = _mm256_add_epi16(sums[half], sum);
                    squares[half] = _mm256_add_epi16(squares[half], square);
                }
            }
        }
        // Unpacking works within each half of a vector, which swaps the middle quarters of a block.
        let [[[a, c], [b, d]], [[e, g], [f, h]]]: [[[__m128i; 2]; 2]; 2] = cast([sums, squares]);
        [cast([a, b, c, d]), self.shift_words::<LAST_SHIFT>(cast([e, f, g, h]))]
    }

    #[inline(always)]
    fn dense(self, sums: Units, inputs: &Words, weights: &DenseWeights) -> Units {
        let mut sums: [__m256i; HIDDEN / 8] = cast(sums);
        // With the inputs kept in memory, each broadcast is a plain load and needs no shuffle.
        let inputs = std::hint::black_box(inputs);
        for (&inputs, weights) in inputs.as_chunks::<2>().0.iter().zip(weights) {
            let weights: [__m256i; HIDDEN / 8] = cast(*weights);
            // SAFETY: `self` proves that AVX2 is present.
            unsafe {
                let inputs = _mm256_set1_epi32(cast(inputs));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(inputs, weights));
                }
            }
        }
        cast(sums)
    }

    #[inline(always)]
    fn weigh(self, sums: Units, biases: [&Units; 2], weights: &[Units; 2]) -> [i32; 2] {
        let parts = cast::<Units, [__m256i; HIDDEN / 8]>;
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let mut totals = [splat(0); 2];
            for part in 0..HIDDEN / 8 {
                let floor = cast([if part == 0 { i32::MIN } else { 0 }, 0, 0, 0, 0, 0, 0, 0]);
                let mut sum = parts(sums)[part];
                for biases in biases {
                    sum = _mm256_add_epi32(sum, parts(*biases)[part]);
                }
                let active = _mm256_srai_epi32::<HIDDEN_SHIFT>(_mm256_max_epi32(sum, floor));
                for (total, weights) in totals.iter_mut().zip(weights) {
                    let weighed = _mm256_mullo_epi32(active, parts(*weights)[part]);
                    *total = _mm256_add_epi32(*total, weighed);
                }
            }
            let [low, high] = cast(_mm256_hadd_epi32(totals[0], totals[1]));
            let four = _mm_add_epi32(low, high);
            cast(_mm_cvtsi128_si64(_mm_hadd_epi32(four, four)))
        }
    }

    #[inline(always)]
    fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { _mm256_adds_epi8(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn add_words(self, a: Words, b: Words) -> Words {
        let [a, b]: [[__m256i; 2]; 2] = cast([a, b]);
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { [_mm256_adds_epi16(a[0], b[0]), _mm256_adds_epi16(a[1], b[1])] })
    }

    #[inline(always)]
    fn scale_words(self, words: Words, shares: Words) -> Words {
        let [a, b]: [[__m256i; 2]; 2] = cast([words, shares]);
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { [_mm256_mulhrs_epi16(a[0], b[0]), _mm256_mulhrs_epi16(a[1], b[1])] })
    }

    #[inline(always)]
    fn shift_words<const BITS: i32>(self, words: Words) -> Words {
        let [low, high]: [__m256i; 2] = cast(words);
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { [_mm256_srai_epi16::<BITS>(low), _mm256_srai_epi16::<BITS>(high)] })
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
    fn fold_sign(self, lanes: Lanes) -> Lanes {
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe {
            let size = _mm256_abs_epi16(cast(lanes));
            _mm256_or_si256(_mm256_add_epi16(size, size), _mm256_srli_epi16::<15>(cast(lanes)))
        })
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
