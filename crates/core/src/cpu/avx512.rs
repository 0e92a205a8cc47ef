//! The AVX-512 kernel. A board's moves stay in AVX2's four lanes, where the compiler merges the
//! logic into three-way instructions. Flips, siblings and the dense layer take the full width.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::splat;
use super::children::{CORNERS, Child, Children};
use super::gathers::{ALIGNED, MAPS, SQUARES};
use super::lines::table;
use super::siblings::{self, Flanked, Vectors};
use super::sight::{Layout, PLACED};
use super::{Avx2, Bytes, DenseWeights, Floats, HIDDEN, Kernel, Lanes, Units, Words};

/// Proof that the processor has the features named on [`with_features`].
#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    /// Accepts Ice Lake, Zen 4 and later. Earlier processors with AVX-512 slow down on wide
    /// vectors.
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| present).map(Self)
    }

    /// Fills one half of `children`, with one child in each lane, and returns their weighted
    /// replies.
    #[inline(always)]
    fn expand_eight(
        self,
        board: [u64; 2],
        flanked: &Flanked,
        squares: __m128i,
        children: &mut Children,
        half: usize,
    ) -> __m128i {
        // SAFETY: `self` proves that AVX-512 is present.
        unsafe {
            let [flips, moves] =
                siblings::play(self, board, flanked, _mm512_cvtepu8_epi64(squares));
            children.flips.as_chunks_mut::<8>().0[half] = cast(flips);
            children.moves.as_chunks_mut::<8>().0[half] = cast(moves);
            let corners = _mm512_popcnt_epi64(_mm512_and_si512(moves, self.splat(CORNERS)));
            _mm512_cvtepi64_epi16(_mm512_add_epi64(_mm512_popcnt_epi64(moves), corners))
        }
    }
}

impl Vectors for Avx512 {
    type Vector = __m512i;
    const REVERSALS: __m512i = bytemuck::must_cast([siblings::REVERSALS; 4]);

    #[inline(always)]
    fn splat(self, word: u64) -> __m512i {
        cast([word; 8])
    }

    siblings::instructions! {
        and _mm512_and_si512, or _mm512_or_si512, xor _mm512_xor_si512, sum _mm512_add_epi64,
        shift_up _mm512_sllv_epi64, shift_down _mm512_srlv_epi64, shuffle _mm512_shuffle_epi8
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512cd,avx512vnni")]
#[target_feature(enable = "avx512bitalg,avx512vbmi,avx512vbmi2,avx512vpopcntdq")]
#[inline(never)]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Kernel for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        self.0.moves(mover, opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: u8) -> u64 {
        let starts = ALIGNED.starts;
        let places = MAPS[usize::from(square & 63)].places;
        let closers = (self.gather(opponent, square) + starts) & self.gather(mover, square);
        // SAFETY: `self` proves that AVX-512 is present.
        unsafe {
            let runs = _mm512_subs_epu8(self.splat(closers), self.splat(starts));
            _mm512_bitshuffle_epi64_mask(runs, cast(places))
        }
    }

    #[inline(always)]
    fn layout(self, _square: u8) -> Option<Layout> {
        Some(ALIGNED)
    }

    #[inline(always)]
    fn gather(self, discs: u64, square: u8) -> u64 {
        let squares = MAPS[usize::from(square & 63)].squares;
        // SAFETY: `self` proves that AVX-512 is present.
        unsafe { _mm512_bitshuffle_epi64_mask(self.splat(discs), cast(squares)) }
    }

    #[inline(always)]
    fn regather(self, flips: u64, from: u8, to: u8) -> u64 {
        let (from, to) = (&MAPS[usize::from(from & 63)], &MAPS[usize::from(to & 63)]);
        // SAFETY: `self` proves that AVX-512 is present.
        unsafe {
            let picks = _mm512_permutexvar_epi8(cast(to.squares), cast(from.places));
            _mm512_bitshuffle_epi64_mask(self.splat(flips | 1 << PLACED), picks)
        }
    }

    #[inline(always)]
    fn lowest_from(self, keys: &Lanes, floor: u16) -> u16 {
        self.0.lowest_from(keys, floor)
    }

    #[inline(always)]
    fn expand(self, mover: u64, opponent: u64, moves: u64, children: &mut Children) {
        const INDICES: Lanes = table!(16, |index| (index as u16) << Child::INDEX_SHIFT);
        let count = moves.count_ones();
        let board = [mover, opponent];
        let flanked = self.0.flanked(mover, opponent);
        // Keeping these in memory makes each broadcast a plain load, which is faster.
        let flanked = std::hint::black_box(&flanked);
        // SAFETY: `self` proves that AVX-512 is present.
        unsafe {
            let squares = _mm512_castsi512_si128(_mm512_maskz_compress_epi8(moves, cast(SQUARES)));
            let mut replies = [_mm_setzero_si128(); 2];
            replies[0] = self.expand_eight(board, flanked, squares, children, 0);
            if count > 8 {
                replies[1] =
                    self.expand_eight(board, flanked, _mm_srli_si128::<8>(squares), children, 1);
            }
            let names = _mm256_or_si256(_mm256_cvtepu8_epi16(squares), cast(INDICES));
            let present = ((1u32 << count) - 1) as u16;
            let counts = _mm256_slli_epi16::<{ Child::REPLIES_SHIFT }>(cast(replies));
            children.keys = cast(_mm256_mask_add_epi16(splat(!0), present, counts, names));
        }
    }

    #[inline(always)]
    fn full_lines(self, occupied: u64) -> [u64; 4] {
        self.0.full_lines(occupied)
    }

    #[inline(always)]
    fn pool(self, views: [Bytes; 8]) -> [Words; 2] {
        self.0.pool(views)
    }

    #[inline(always)]
    fn dense(self, sums: Units, inputs: &Words, weights: &DenseWeights) -> Units {
        let mut sums: [__m512i; HIDDEN / 16] = cast(sums);
        // With the inputs kept in memory, each broadcast is a plain load and needs no shuffle.
        let inputs = std::hint::black_box(inputs);
        for (&inputs, weights) in inputs.as_chunks::<2>().0.iter().zip(weights) {
            let weights: [__m512i; HIDDEN / 16] = cast(*weights);
            // SAFETY: `self` proves that AVX-512 is present.
            unsafe {
                let inputs = _mm512_set1_epi32(cast(inputs));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(inputs, weights));
                }
            }
        }
        cast(sums)
    }

    #[inline(always)]
    fn weigh(self, sums: Units, biases: [&Units; 2], weights: &[Units; 2]) -> [i32; 2] {
        self.0.weigh(sums, biases, weights)
    }

    #[inline(always)]
    fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        self.0.add_bytes(a, b)
    }

    #[inline(always)]
    fn add_words(self, a: Words, b: Words) -> Words {
        self.0.add_words(a, b)
    }

    #[inline(always)]
    fn scale_words(self, words: Words, shares: Words) -> Words {
        self.0.scale_words(words, shares)
    }

    #[inline(always)]
    fn shift_words<const BITS: i32>(self, words: Words) -> Words {
        self.0.shift_words::<BITS>(words)
    }

    #[inline(always)]
    fn add(self, a: Lanes, b: Lanes) -> Lanes {
        self.0.add(a, b)
    }

    #[inline(always)]
    fn subtract(self, a: Lanes, b: Lanes) -> Lanes {
        self.0.subtract(a, b)
    }

    #[inline(always)]
    fn fold_sign(self, lanes: Lanes) -> Lanes {
        self.0.fold_sign(lanes)
    }

    #[inline(always)]
    fn multiply_add(self, sum: Floats, a: Floats, b: Floats) -> Floats {
        self.0.multiply_add(sum, a, b)
    }

    #[inline(always)]
    fn prefetch<T>(self, place: &T) {
        self.0.prefetch(place);
    }
}
