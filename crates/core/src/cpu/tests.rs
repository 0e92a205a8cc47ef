//! Every kernel against ray walking and plain arithmetic.

use fastrand::Rng;

use super::*;

/// The squares met when walking from `square` in one direction.
fn walk(square: u8, (across, down): (i32, i32)) -> impl Iterator<Item = u64> {
    let (x, y) = (i32::from(square % 8), i32::from(square / 8));
    (1..8)
        .map(move |step| (x + across * step, y + down * step))
        .take_while(|(x, y)| (0..8).contains(x) && (0..8).contains(y))
        .map(|(x, y)| 1 << (8 * y + x))
}

const LINES: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];

fn walked_flips(mover: u64, opponent: u64, square: u8) -> u64 {
    let mut flips = 0;
    for direction in LINES.into_iter().flat_map(|(x, y)| [(x, y), (-x, -y)]) {
        let run: u64 = walk(square, direction).take_while(|bit| bit & opponent != 0).sum();
        let end = walk(square, direction).find(|bit| bit & opponent == 0);
        if end.is_some_and(|bit| bit & mover != 0) {
            flips |= run;
        }
    }
    flips
}

/// Sparse, even or dense random bits.
fn bits(rng: &mut Rng) -> u64 {
    let a = rng.u64(..);
    let b = rng.u64(..);
    let c = rng.u64(..);
    [a & b & c, a & b, a, a | b, a | b | c][rng.usize(..5)]
}

fn for_each_case(cases: usize, check: impl Fn(AnyKernel, &mut Rng)) {
    for kernel in AnyKernel::available() {
        let mut rng = Rng::with_seed(1);
        (0..cases).for_each(|_| check(kernel, &mut rng));
    }
}

#[test]
fn moves_and_flips_agree_with_ray_walking() {
    for_each_case(10_000, |any, rng| {
        let occupied = bits(rng);
        let colours = bits(rng);
        let (mover, opponent) = (occupied & colours, occupied & !colours);
        let mut moves = 0;
        for square in (0..64).filter(|square| occupied >> square & 1 == 0) {
            let flips = walked_flips(mover, opponent, square);
            assert_eq!(with_kernel!(any, |k| k.flips(mover, opponent, square)), flips, "{any:?}");
            assert!(flips == 0 || lines::NEIGHBOURS[usize::from(square)] & opponent != 0);
            assert_eq!(flips & !FLIPPABLE[usize::from(square)], 0);
            moves |= u64::from(flips != 0) << square;
        }
        assert_eq!(with_kernel!(any, |k| k.moves(mover, opponent)), moves, "{any:?}");
    });
}

#[test]
fn an_expansion_holds_each_child_once_in_the_order_of_replies() {
    for_each_case(20_000, |any, rng| {
        let empty = (0..rng.usize(1..16)).fold(0u64, |empty, _| empty | 1 << rng.u32(..64));
        let colours = bits(rng);
        let (mover, opponent) = (!empty & colours, !empty & !colours);
        let moves = Scalar.moves(mover, opponent);
        let mut children = Children::none();
        with_kernel!(any, |k| k.expand(mover, opponent, moves, &mut children));
        let mut child = with_kernel!(any, |k| children.first(k));
        let mut seen = 0;
        let mut fewest = 0;
        while child != Child::NONE {
            let flips = walked_flips(mover, opponent, child.bit().trailing_zeros() as u8);
            let replies = Scalar.moves(opponent ^ flips, mover ^ flips ^ child.bit());
            assert_eq!(
                (children.flips[child.index()], children.moves[child.index()]),
                (flips, replies),
                "{any:?}"
            );
            assert!(child.replies() == weighted_replies(replies) && child.replies() >= fewest);
            seen += child.bit();
            fewest = child.replies();
            child = with_kernel!(any, |k| children.after(k, child));
        }
        assert_eq!(seen, moves, "{any:?}");
    });
}

/// Plays a random order of the empty squares on their sights, and beside that on the board.
fn check_sights(kernel: impl Kernel, rng: &mut Rng) {
    let mut squares = rng.choose_multiple(0..64u8, 5);
    rng.shuffle(&mut squares);
    let empty = squares.iter().map(|square| 1u64 << square).sum::<u64>();
    let colours = bits(rng);
    let (mut mover, mut opponent) = (!empty & colours, !empty & !colours);
    let mut sights: Vec<_> =
        squares.iter().map(|&square| Sight::of(kernel, mover, opponent, square)).collect();
    while let Some((square, sight)) = squares.pop().zip(sights.pop()) {
        let flips = walked_flips(mover, opponent, square);
        let count = flips.count_ones() as i32;
        assert_eq!(sight.flips().map(sight::Flips::count), (count > 0).then_some(count));
        if (mover | opponent).count_zeros() == 1 {
            let lost = walked_flips(opponent, mover, square).count_ones() as i32;
            assert_eq!(sight.last_flips(), (count > 0, if count > 0 { count } else { lost }));
        }
        for other in &mut sights {
            *other = sight.flips().map_or(other.passed(), |flips| other.after(flips));
        }
        (mover, opponent) = (opponent ^ flips, mover ^ flips ^ u64::from(count > 0) << square);
    }
}

#[test]
fn sights_follow_the_board_through_moves_and_passes() {
    for_each_case(50_000, |any, rng| with_kernel!(any, |k| check_sights(k, rng)));
}

#[test]
fn full_lines_agree_with_ray_walking() {
    for_each_case(2_000, |any, rng| {
        let occupied = bits(rng) | bits(rng);
        let expected = LINES.map(|(x, y)| {
            let line = |at: u8| walk(at, (x, y)).chain(walk(at, (-x, -y))).sum::<u64>() | 1 << at;
            (0..64).filter(|&at| line(at) & !occupied == 0).map(|at| 1u64 << at).sum::<u64>()
        });
        assert_eq!(with_kernel!(any, |k| k.full_lines(occupied)), expected, "{any:?}");
    });
}

#[test]
fn network_layers_agree_with_plain_sums() {
    use std::array::from_fn;
    for_each_case(200, |any, rng| {
        let views: [Bytes; 8] = from_fn(|_| from_fn(|_| rng.i8(..)));
        let lane = |lane: usize| views.map(|view| f64::from(view[lane]).max(0.0));
        let [sums, squares] = with_kernel!(any, |k| k.pool(views));
        assert_eq!(sums.map(f64::from), from_fn(|at| lane(at).iter().sum()), "{any:?}");
        assert_eq!(squares, Scalar.pool(views)[1], "{any:?}");
        for (at, square) in squares.into_iter().enumerate() {
            let exact = lane(at).iter().map(|value| value * value).sum::<f64>();
            assert!((f64::from(square) - exact / f64::from(1 << SQUARES_SHIFT)).abs() < 0.7);
        }

        let [a, b, c, d]: [Units; 4] = from_fn(|_| from_fn(|_| rng.i32(-99_999..99_999)));
        let inputs: Words = from_fn(|_| rng.i16(0..2017));
        let weights: DenseWeights = from_fn(|_| from_fn(|_| from_fn(|_| rng.i16(..))));
        let term = |i: usize, u: usize| i32::from(inputs[i]) * i32::from(weights[i / 2][u][i % 2]);
        let expected = from_fn(|unit| a[unit] + (0..BLOCK).map(|i| term(i, unit)).sum::<i32>());
        assert_eq!(with_kernel!(any, |k| k.dense(a, &inputs, &weights)), expected, "{any:?}");

        let d = d.map(|weight| weight / 9);
        let floor = |unit| if unit == 0 { i32::MIN } else { 0 };
        let term = |u: usize| ((a[u] + b[u] + c[u]).max(floor(u)) >> HIDDEN_SHIFT) * d[u];
        let expected = (0..HIDDEN).map(term).sum::<i32>();
        assert_eq!(
            with_kernel!(any, |k| k.weigh(a, [&b, &c], &[d, d.map(|w| -w)])),
            [expected, -expected],
            "{any:?}"
        );

        let [a, b, ..] = views;
        assert_eq!(
            with_kernel!(any, |k| k.add_bytes(a, b)),
            from_fn(|i| a[i].saturating_add(b[i]))
        );
        let ([a, b], share): ([Words; 2], _) =
            (from_fn(|_| from_fn(|_| rng.i16(..))), rng.i16(0..));
        assert_eq!(
            with_kernel!(any, |k| k.add_words(a, b)),
            from_fn(|i| a[i].saturating_add(b[i]))
        );
        let scaled =
            a.map(|word| (f64::from(word) * f64::from(share) / 32768.0 + 0.5).floor() as i16);
        assert_eq!(with_kernel!(any, |k| k.scale_words(a, [share; BLOCK])), scaled, "{any:?}");

        assert_eq!(with_kernel!(any, |k| k.shift_words::<5>(a)), a.map(|word| word.div_euclid(32)));

        let [a, b]: [Lanes; 2] = from_fn(|_| from_fn(|_| rng.u16(..)));
        assert_eq!(with_kernel!(any, |k| k.add(a, b)), from_fn(|i| a[i].wrapping_add(b[i])));
        assert_eq!(with_kernel!(any, |k| k.subtract(a, b)), from_fn(|i| a[i].wrapping_sub(b[i])));
        let folded = a.map(|lane| {
            let number = i32::from(lane.cast_signed());
            (2 * number.abs() + i32::from(number < 0)) as u16
        });
        assert_eq!(with_kernel!(any, |k| k.fold_sign(a)), folded, "{any:?}");
        let [a, b, c]: [Floats; 3] = from_fn(|_| from_fn(|_| rng.f32()));
        assert_eq!(with_kernel!(any, |k| k.multiply_add(a, b, c)), from_fn(|i| a[i] + b[i] * c[i]));
    });
}

#[test]
fn a_wide_product_is_that_of_wide_numbers() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..10_000 {
        let a = bits(&mut rng);
        let b = bits(&mut rng);
        let (low, high) = wide_product(a, b);
        assert_eq!(u128::from(high) << 64 | u128::from(low), u128::from(a) * u128::from(b));
    }
}
