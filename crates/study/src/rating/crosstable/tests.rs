use fastrand::Rng;

use super::*;

const WIN: Discs = Discs::WIPE_OUT;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Schedule {
    RoundRobin,
    Gauntlet,
}

/// Plays `count` pairs in each pairing. In `one_sided` of them the opening decides both games.
fn simulate(
    truth: &[f64],
    schedule: Schedule,
    count: u32,
    one_sided: f64,
    rng: &mut Rng,
) -> Crosstable {
    let mut table = Crosstable::new(truth.len());
    let challengers = if schedule == Schedule::Gauntlet { 1 } else { truth.len() };
    for first in 0..challengers {
        for second in first + 1..truth.len() {
            // The other pairs are won more often, to make up for those that end level.
            let expected = expected_score(truth[first] - truth[second]);
            let chance = (expected - one_sided / 2.0) / (1.0 - one_sided);
            for _ in 0..count {
                let is_one_sided = rng.f64() < one_sided;
                let fair = [(); 2].map(|()| if rng.f64() < chance { WIN } else { -WIN });
                table.add(first, second, if is_one_sided { [WIN, -WIN] } else { fair });
            }
        }
    }
    table
}

/// The mean true rating of the players whose rating is finite.
fn mean_of_rated(truth: &[f64], ratings: &[Elo]) -> f64 {
    let finite = || truth.iter().zip(ratings).filter(|(_, elo)| elo.estimate.is_finite());
    finite().map(|(truth, _)| truth).sum::<f64>() / finite().count() as f64
}

/// The share of intervals that hold the true rating, measured from the mean of the rated players.
fn coverage(truth: &[f64], mut play: impl FnMut() -> Crosstable) -> f64 {
    const MATCHES: usize = 600;
    let mut covered = 0;
    for _ in 0..MATCHES {
        let ratings: Vec<_> = play().ratings().into_iter().map(Option::unwrap).collect();
        let mean = mean_of_rated(truth, &ratings);
        let holds = |(truth, elo): &(&f64, &Elo)| (elo.low..=elo.high).contains(&(*truth - mean));
        covered += truth.iter().zip(&ratings).filter(holds).count();
    }
    covered as f64 / (MATCHES * truth.len()) as f64
}

#[test]
fn the_fit_finds_the_true_ratings() {
    let truth = [150.0, 400.0, -100.0, -450.0];
    for schedule in [Schedule::RoundRobin, Schedule::Gauntlet] {
        let ratings = simulate(&truth, schedule, 20_000, 0.0, &mut Rng::with_seed(1)).ratings();
        for (truth, elo) in truth.iter().zip(ratings) {
            assert!((elo.unwrap().estimate - truth).abs() < 8.0, "{schedule:?}: {elo:?}");
        }
    }
}

#[test]
fn the_intervals_cover_the_true_ratings_95_times_in_100() {
    let mut rng = Rng::with_seed(2);
    let close: &[f64] = &[0.0, 40.0, -60.0, 20.0];
    let apart: &[f64] = &[100.0, 300.0, -100.0, -300.0];
    let many: &[f64] = &[0.0, 50.0, 100.0, 150.0, 200.0, 250.0, 300.0, 350.0];
    for (truth, schedule, count, one_sided) in [
        (close, Schedule::RoundRobin, 50, 0.0),
        (close, Schedule::RoundRobin, 100, 0.6),
        (close, Schedule::Gauntlet, 10, 0.0),
        (apart, Schedule::RoundRobin, 10, 0.0),
        (apart, Schedule::Gauntlet, 50, 0.0),
        (many, Schedule::RoundRobin, 2, 0.0),
    ] {
        let share = coverage(truth, || simulate(truth, schedule, count, one_sided, &mut rng));
        assert!((0.935..0.98).contains(&share), "{truth:?}, {schedule:?}, {count}: {share}");
    }
}

#[test]
fn the_best_player_is_seldom_above_its_interval() {
    const MATCHES: usize = 2000;
    let mut rng = Rng::with_seed(6);
    for (truth, count) in [([0.0, 300.0, -500.0], 10), ([0.0, 400.0, -400.0], 50)] {
        let is_above = |_: &usize| {
            let ratings = simulate(&truth, Schedule::Gauntlet, count, 0.0, &mut rng).ratings();
            let ratings: Vec<_> = ratings.into_iter().flatten().collect();
            truth[1] - mean_of_rated(&truth, &ratings) > ratings[1].high
        };
        let share = (0..MATCHES).filter(is_above).count() as f64 / MATCHES as f64;
        assert!(share < 0.04, "{truth:?}, {count}: {share}");
    }
}

#[test]
fn a_player_who_wins_or_loses_every_game_is_unbounded_on_that_side_only() {
    let mut rng = Rng::with_seed(3);
    let truth = [0.0, 60.0, -60.0, 3000.0, -3000.0];
    for schedule in [Schedule::RoundRobin, Schedule::Gauntlet] {
        let ratings = simulate(&truth, schedule, 30, 0.0, &mut rng).ratings();
        let ratings: Vec<_> = ratings.into_iter().flatten().collect();
        let [.., best, worst] = ratings[..] else { panic!("{ratings:?}") };
        assert!(ratings[..3].iter().all(|elo| elo.high - elo.low < 200.0), "{ratings:?}");
        assert_eq!([best.estimate, best.high], [f64::INFINITY; 2]);
        assert_eq!([worst.estimate, worst.low], [f64::NEG_INFINITY; 2]);
        assert!((150.0..1000.0).contains(&best.low) && (-1000.0..-150.0).contains(&worst.high));
        let share = coverage(&truth, || simulate(&truth, schedule, 30, 0.0, &mut rng));
        assert!((0.95..0.99).contains(&share), "{schedule:?}: {share}");
    }
}

#[test]
fn the_winner_of_every_game_of_a_gauntlet_has_an_open_interval() {
    let table = simulate(&[3000.0, 0.0, 0.0], Schedule::Gauntlet, 10, 0.0, &mut Rng::with_seed(7));
    let ratings: Vec<_> = table.ratings().into_iter().flatten().collect();
    let [winner, loser, _] = ratings[..] else { panic!("{ratings:?}") };
    assert_eq!([winner.estimate, winner.high], [f64::INFINITY; 2]);
    assert_eq!([loser.estimate, loser.low], [f64::NEG_INFINITY; 2]);
    assert!(winner.low > 150.0 && loser.high < -100.0, "{ratings:?}");
}

#[test]
fn openings_that_decide_both_games_narrow_the_interval() {
    let width = |one_sided| {
        let table =
            simulate(&[0.0; 3], Schedule::RoundRobin, 500, one_sided, &mut Rng::with_seed(4));
        table.ratings()[0].map(|elo| elo.high - elo.low).unwrap()
    };
    // With three quarters of the pairs level, the variance is a quarter of the usual.
    assert!((0.45..0.55).contains(&(width(0.75) / width(0.0))));
}

#[test]
fn two_players_get_their_difference_and_one_without_games_gets_nothing() {
    let table = simulate(&[100.0, 0.0], Schedule::RoundRobin, 20, 0.0, &mut Rng::with_seed(5));
    assert_eq!(table.ratings(), [table.pairs(0).elo(), table.pairs(1).elo()]);
    let mut table = Crosstable::new(3);
    assert_eq!(table.ratings(), [None; 3]);
    table.add(1, 2, [WIN, -WIN]);
    let estimates: Vec<_> = table.ratings().iter().map(|it| it.map(|elo| elo.estimate)).collect();
    assert_eq!(estimates, [None, Some(0.0), Some(0.0)]);
}
