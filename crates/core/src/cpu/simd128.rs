//! The kernel for WebAssembly's SIMD128. A module has it or not as a whole, so nothing is detected.
//!
//! Both lanes of a vector always shift by the same distance. So a vector holds either one board
//! beside its copy with the rows in reverse, or two boards.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::children::{Child, Children, weighted_replies};
use super::gathers::{FROM_BOARD, FROM_SIGHT, PACKED, Picks};
use super::lines::{INNER_COLUMNS, RAYS, table};
use super::sight::{Layout, PLACED};
use super::{
    Bytes, DenseWeights, HIDDEN, HIDDEN_SHIFT, Kernel, LAST_SHIFT, Lanes, PAIR_SHIFT, ROUNDING,
    Units, Words,
};

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

/// For each square, its rising column and diagonals, each beside the same ray of the square that
/// takes its place when the rows are reversed.
static RAY_PAIRS: [[[u64; 2]; 3]; 64] = table!(64, |square| {
    table!(3, |line| [RAYS[square].rising[line + 1], RAYS[square ^ 56].rising[line + 1]])
});

/// The discs in the low lane, and in the high lane the same with the rows in reverse.
#[inline(always)]
fn with_reversed(discs: u64) -> v128 {
    let both = u64x2_splat(discs);
    u8x16_shuffle::<0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0>(both, both)
}

/// Undoes [`with_reversed`], and joins the two sets.
#[inline(always)]
fn join_reversed(both: v128) -> u64 {
    let high = u8x16_shuffle::<15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0>(both, both);
    u64x2_extract_lane::<0>(v128_or(both, high))
}

/// The directions towards the high and the low bits.
const UP: bool = true;
const DOWN: bool = false;

/// The squares just past the runs of `among` that start beside `own`, in one direction.
#[inline(always)]
fn past_runs<const IS_UP: bool>(own: v128, among: v128, step: u32) -> v128 {
    let shift = |discs, by| if IS_UP { u64x2_shl(discs, by) } else { u64x2_shr(discs, by) };
    let pairs = v128_and(among, shift(among, step));
    let mut run = v128_and(among, shift(own, step));
    run = v128_or(run, v128_and(among, shift(run, step)));
    run = v128_or(run, v128_and(pairs, shift(run, 2 * step)));
    run = v128_or(run, v128_and(pairs, shift(run, 2 * step)));
    shift(run, step)
}

/// The moves of two boards at once.
#[inline(always)]
fn moves_of_two(own: v128, other: v128) -> v128 {
    let inner = v128_and(other, u64x2_splat(INNER_COLUMNS));
    // Along a row, a carry crosses the whole run at once.
    let rising = u64x2_add(inner, v128_and(inner, u64x2_shl(own, 1)));
    let mut ends = v128_or(rising, past_runs::<DOWN>(own, inner, 1));
    ends = v128_or(ends, past_runs::<UP>(own, other, 8));
    ends = v128_or(ends, past_runs::<DOWN>(own, other, 8));
    ends = v128_or(ends, past_runs::<UP>(own, inner, 7));
    ends = v128_or(ends, past_runs::<DOWN>(own, inner, 7));
    ends = v128_or(ends, past_runs::<UP>(own, inner, 9));
    ends = v128_or(ends, past_runs::<DOWN>(own, inner, 9));
    v128_andnot(ends, v128_or(own, other))
}

/// The flips of a move within its row.
#[inline(always)]
fn row_flips(mover: u64, opponent: u64, square: u8) -> u64 {
    /// By the place played and the opponent's discs in columns b to g: the squares that end a run.
    static ENDS: [[u8; 64]; 8] = table!(8, |place| table!(64, |inner| {
        let opponent = (inner as u32) << 1;
        let above = (opponent + (2 << place)) & !opponent & !(2 << place);
        let mut below = 1 << place >> 1;
        while below & opponent != 0 {
            below >>= 1;
        }
        (above | below & !(1 << place >> 1)) as u8
    }));
    /// By the place played and the ends that the mover holds: the squares between them.
    static BETWEEN: [[u8; 256]; 8] = table!(8, |place| table!(256, |ends| {
        let all = ends as u32 | 1 << place;
        (((1 << all.ilog2()) - 1) & !((2 << all.trailing_zeros()) - 1) & !(1 << place)) as u8
    }));
    let place = usize::from(square & 7);
    let shift = square & 56;
    let ends = ENDS[place][(opponent >> shift >> 1) as usize % 64] & (mover >> shift) as u8;
    u64::from(BETWEEN[place][usize::from(ends)]) << shift
}

/// The bits of `word` that make the sight of `square`.
#[inline(always)]
fn pick(word: u64, picks: &Picks, square: u8) -> u64 {
    let word = u64x2_splat(word);
    let [bytes, bits]: [[v128; 2]; 2] = cast([picks.bytes, picks.bits]);
    let half = |half: usize| {
        let picked = v128_and(u8x16_swizzle(word, bytes[half]), bits[half]);
        u64::from(u8x16_bitmask(u8x16_eq(picked, bits[half])))
    };
    let lines = half(0) | half(1) << 16;
    (lines | lines << 32) & PACKED[usize::from(square & 63)].rays
}

impl Kernel for Simd128 {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let own = with_reversed(mover);
        let other = with_reversed(opponent);
        let inner = v128_and(other, u64x2_splat(INNER_COLUMNS));
        let diagonals = v128_or(past_runs::<UP>(own, inner, 7), past_runs::<UP>(own, inner, 9));
        let crossing = join_reversed(v128_or(diagonals, past_runs::<UP>(own, other, 8)));

        let inner = opponent & INNER_COLUMNS;
        let pairs = inner & (inner >> 1);
        let mut run = inner & (mover >> 1);
        run |= inner & (run >> 1);
        run |= pairs & (run >> 2);
        run |= pairs & (run >> 2);
        let along_row = (inner + (inner & (mover << 1))) | (run >> 1);
        (crossing | along_row) & !(mover | opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: u8) -> u64 {
        let own = with_reversed(mover);
        let other = with_reversed(opponent);
        let zero = u64x2_splat(0);
        let mut flips = zero;
        for ray in cast::<_, [v128; 3]>(RAY_PAIRS[usize::from(square & 63)]) {
            // Negating the gaps sends a carry along the ray, which stops at the first gap.
            let carried = i64x2_neg(v128_andnot(ray, other));
            let run = v128_andnot(v128_and(other, ray), carried);
            let closer = v128_and(carried, v128_and(own, ray));
            flips = v128_or(flips, v128_andnot(run, u64x2_eq(closer, zero)));
        }
        join_reversed(flips) | row_flips(mover, opponent, square)
    }

    #[inline(always)]
    fn expand(self, mover: u64, opponent: u64, mut moves: u64, children: &mut Children) {
        let mut count = 0;
        let mut squares = [0; 16];
        while moves != 0 {
            let square = moves.trailing_zeros() as u8;
            squares[count % 16] = square;
            children.flips[count % 16] = self.flips(mover, opponent, square);
            moves &= moves - 1;
            count += 1;
        }
        for pair in 0..count.div_ceil(2).min(8) {
            let flips = cast(children.flips.as_chunks::<2>().0[pair]);
            let placed = u64x2(1 << squares[2 * pair], 1 << squares[2 * pair + 1]);
            let own = v128_xor(u64x2_splat(opponent), flips);
            let other = v128_or(v128_or(u64x2_splat(mover), flips), placed);
            children.moves.as_chunks_mut::<2>().0[pair] = cast(moves_of_two(own, other));
        }
        for (index, &square) in squares.iter().enumerate().take(count) {
            let replies = u16::from(weighted_replies(children.moves[index]));
            children.keys[index] = replies << Child::REPLIES_SHIFT
                | (index as u16) << Child::INDEX_SHIFT
                | u16::from(square);
        }
    }

    #[inline(always)]
    fn layout(self, square: u8) -> Option<Layout> {
        Some(PACKED[usize::from(square & 63)])
    }

    #[inline(always)]
    fn gather(self, discs: u64, square: u8) -> u64 {
        pick(discs, &FROM_BOARD[usize::from(square & 63)], square)
    }

    #[inline(always)]
    fn regather(self, flips: u64, from: u8, to: u8) -> u64 {
        pick(flips | 1 << PLACED, &FROM_SIGHT[usize::from(from & 63)][usize::from(to & 63)], to)
    }

    #[inline(always)]
    fn lowest_from(self, keys: &Lanes, floor: u16) -> u16 {
        let [low, high]: [v128; 2] = cast(*keys);
        let floors = u16x8_splat(floor);
        let eight = u16x8_min(u16x8_sub(low, floors), u16x8_sub(high, floors));
        let four = u16x8_min(eight, u32x4_shuffle::<2, 3, 0, 1>(eight, eight));
        let two = u16x8_min(four, u32x4_shuffle::<1, 0, 3, 2>(four, four));
        u16x8_extract_lane::<0>(u16x8_min(two, u32x4_shr(two, 16))) + floor
    }

    #[inline(always)]
    fn pool(self, views: [Bytes; 8]) -> [Words; 2] {
        let zero = u8x16_splat(0);
        let mut sums = [zero; 4];
        let mut squares = [i16x8_splat(ROUNDING); 4];
        for [first, second] in cast::<_, [[[v128; 2]; 2]; 4]>(views) {
            for quarter in 0..4 {
                let widen = |view: [v128; 2]| match quarter % 2 {
                    0 => u16x8_extend_low_u8x16(i8x16_max(view[quarter / 2], zero)),
                    _ => u16x8_extend_high_u8x16(i8x16_max(view[quarter / 2], zero)),
                };
                let (a, b) = (widen(first), widen(second));
                let square = i16x8_add(i16x8_mul(a, a), i16x8_mul(b, b));
                sums[quarter] = i16x8_add(sums[quarter], i16x8_add(a, b));
                squares[quarter] =
                    i16x8_add(squares[quarter], i16x8_shr(square, PAIR_SHIFT as u32));
            }
        }
        cast([sums, squares.map(|sum| i16x8_shr(sum, LAST_SHIFT as u32))])
    }

    #[inline(always)]
    fn dense(self, sums: Units, inputs: &Words, weights: &DenseWeights) -> Units {
        let mut sums: [v128; HIDDEN / 4] = cast(sums);
        // With the inputs kept in memory, each broadcast is a plain load and needs no shuffle.
        let inputs = std::hint::black_box(inputs);
        for (&inputs, weights) in inputs.as_chunks::<2>().0.iter().zip(weights) {
            let inputs = u32x4_splat(cast(inputs));
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [v128; HIDDEN / 4]>(*weights)) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(inputs, weights));
            }
        }
        cast(sums)
    }

    #[inline(always)]
    fn weigh(self, sums: Units, biases: [&Units; 2], weights: &[Units; 2]) -> [i32; 2] {
        let parts = cast::<Units, [v128; HIDDEN / 4]>;
        let mut totals = [i32x4_splat(0); 2];
        for part in 0..HIDDEN / 4 {
            let floor = i32x4(if part == 0 { i32::MIN } else { 0 }, 0, 0, 0);
            let bias = i32x4_add(parts(*biases[0])[part], parts(*biases[1])[part]);
            let sum = i32x4_add(parts(sums)[part], bias);
            let active = i32x4_shr(i32x4_max(sum, floor), HIDDEN_SHIFT as u32);
            for (total, weights) in totals.iter_mut().zip(weights) {
                *total = i32x4_add(*total, i32x4_mul(active, parts(*weights)[part]));
            }
        }
        let [score, spread]: [[i32; 4]; 2] = cast(totals);
        [
            score.into_iter().fold(0, i32::wrapping_add),
            spread.into_iter().fold(0, i32::wrapping_add),
        ]
    }

    #[inline(always)]
    fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        let [a, b]: [[v128; 2]; 2] = cast([a, b]);
        cast([i8x16_add_sat(a[0], b[0]), i8x16_add_sat(a[1], b[1])])
    }

    #[inline(always)]
    fn add(self, a: Lanes, b: Lanes) -> Lanes {
        let [a, b]: [[v128; 2]; 2] = cast([a, b]);
        cast([u16x8_add(a[0], b[0]), u16x8_add(a[1], b[1])])
    }

    #[inline(always)]
    fn fold_sign(self, lanes: Lanes) -> Lanes {
        let fold = |half| v128_or(i16x8_shl(i16x8_abs(half), 1), u16x8_shr(half, 15));
        cast(cast::<_, [v128; 2]>(lanes).map(fold))
    }

    #[inline(always)]
    fn subtract(self, a: Lanes, b: Lanes) -> Lanes {
        let [a, b]: [[v128; 2]; 2] = cast([a, b]);
        cast([u16x8_sub(a[0], b[0]), u16x8_sub(a[1], b[1])])
    }
}
