//! Divides the time on a clock among the moves of a game.

use std::time::Duration;

use super::Tuning;

/// The mover's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Clock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    /// The clock is refilled after this many moves.
    pub(crate) moves_to_go: Option<u32>,
}

/// Time that is never used, in case the machine is busy or the pipe is slow.
const RESERVE_SECONDS: f64 = 0.06;
/// Time that is kept for sending each of the remaining moves.
const OVERHEAD_SECONDS: f64 = 0.001;
/// This fraction of the remaining time is also held in reserve.
const RESERVE_SHARE: f64 = 0.01;
/// While more moves are to come, no move takes more than this share of the usable time.
const LARGEST_SHARE: f64 = 0.75;
/// No new pass starts after this fraction of the hard time limit.
const LATEST_START: f64 = 0.6;
/// A position counts as solvable once solving it would take this fraction of the usable time.
const SOLVE_SHARE: f64 = 0.25;
/// A best move gets less time only once it has stood for more than this many passes.
const STEADY_AFTER: u32 = 2;
/// Longer times are cut to this, so that no product overflows a `Duration`.
const LONGEST_SECONDS: f64 = 1e9;
/// Each time the empties grow by this many, a typical solve takes e times as long.
const EMPTIES_PER_E_FOLD: f64 = 1.2;

/// Nodes in a second at the reference speed: in the midgame, and in a search to the end.
const REFERENCE_SPEEDS: [f64; 2] = [6.5e6, 11e6];
/// The pace is averaged over about this many seconds of search.
const PACE_SECONDS: f64 = 2.0;
/// The first guess at the pace counts as much as this many seconds of real search.
const GUESS_SECONDS: f64 = 0.02;

/// How fast this machine has lately searched, with all its threads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// How long the work done in `seconds` would take at the reference speed.
    reference_seconds: f64,
    seconds: f64,
}

impl Pace {
    pub(super) fn guessed(threads: usize) -> Self {
        Self { reference_seconds: GUESS_SECONDS * (threads as f64).sqrt(), seconds: GUESS_SECONDS }
    }

    pub(super) fn note(&mut self, nodes: u64, time: Duration, reaches_end: bool) {
        let kept = PACE_SECONDS / (PACE_SECONDS + time.as_secs_f64());
        let reference = nodes as f64 / REFERENCE_SPEEDS[usize::from(reaches_end)];
        self.reference_seconds = kept * self.reference_seconds + reference;
        self.seconds = kept * self.seconds + time.as_secs_f64();
    }

    /// The speed as a multiple of the reference speed.
    fn speed(self) -> f64 {
        self.reference_seconds / self.seconds
    }
}

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// An even share of the clock, in seconds.
    share: f64,
    /// Whether the clock is refilled after this move, so that any time that is saved is lost.
    is_last_before_refill: bool,
    /// The search is cut off here.
    pub(super) hard: Duration,
}

impl Allowance {
    /// No new pass starts after this much time.
    ///
    /// A best move that has stood for many passes is seldom overturned by a further pass. So the
    /// limit shrinks with each of the `steady_passes`, and the time is saved for harder moves.
    pub(super) fn soft(self, steady_passes: u32, tuning: &Tuning) -> Duration {
        if self.is_last_before_refill {
            return self.hard;
        }
        let discounts = steady_passes.saturating_sub(STEADY_AFTER) as i32;
        let shrunk = fraction(tuning.soft_share) * fraction(tuning.steady_factor).powi(discounts);
        let soft = self.share * shrunk.max(fraction(tuning.least_share));
        Duration::from_secs_f64(soft).min(self.hard.mul_f64(LATEST_START))
    }
}

fn fraction(sixty_fourths: i32) -> f64 {
    f64::from(sixty_fourths) / 64.0
}

impl Clock {
    /// A clock with `remaining` time left, which gains `increment` after each move.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }

    /// Sets the clock to be refilled after `moves` more moves.
    pub fn refilled_after(self, moves: u32) -> Self {
        Self { moves_to_go: Some(moves), ..self }
    }

    pub(super) fn allowance(self, empties: u32, pace: Pace, tuning: &Tuning) -> Allowance {
        let own_moves =
            f64::from(empties.div_ceil(2).min(self.moves_to_go.unwrap_or(u32::MAX)).max(1));
        let remaining = self.remaining.as_secs_f64().min(LONGEST_SECONDS);
        let reserve = (RESERVE_SECONDS + OVERHEAD_SECONDS * own_moves + RESERVE_SHARE * remaining)
            .min(remaining / 2.0);
        let usable = remaining - reserve;

        // Moves take almost no time once the game is solved, so the time is divided among the moves
        // before that point.
        let solved_at = f64::from(tuning.solve_empties) / 10.0
            + EMPTIES_PER_E_FOLD * (pace.speed() * usable * SOLVE_SHARE).max(1e-4).ln();
        let costly_moves = (((f64::from(empties) - solved_at) / 2.0).max(0.0)
            + f64::from(tuning.solve_shares) / 10.0)
            .min(own_moves);
        let share = usable / costly_moves + self.increment.as_secs_f64().min(LONGEST_SECONDS);

        let most = if own_moves == 1.0 { usable } else { LARGEST_SHARE * usable };
        Allowance {
            share,
            is_last_before_refill: self.moves_to_go == Some(1),
            hard: Duration::from_secs_f64((fraction(tuning.hard_share) * share).min(most)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_of_longest_thinks_leaves_time_on_the_clock() {
        for seconds in [0.2, 1.0, 60.0, 1e7] {
            let mut clock = Clock::new(Duration::from_secs_f64(seconds), Duration::ZERO);
            for empties in (1..=60).rev().step_by(2) {
                let allowance = clock.allowance(empties, Pace::guessed(1), &Tuning::TUNED);
                let (soft, hard) = (allowance.soft(0, &Tuning::TUNED), allowance.hard);
                assert!(soft <= hard && hard < clock.remaining, "{seconds} s, {empties} empties");
                clock.remaining -= hard;
            }
        }
    }

    #[test]
    fn a_faster_machine_solves_sooner_and_so_spends_more_on_each_move_before() {
        let soft_limit = |nodes| {
            let mut pace = Pace::guessed(1);
            pace.note(nodes, Duration::from_secs(1), false);
            Clock::new(Duration::from_secs(10), Duration::ZERO)
                .allowance(44, pace, &Tuning::TUNED)
                .soft(0, &Tuning::TUNED)
        };
        assert!(soft_limit(100_000_000) > soft_limit(1_000_000).mul_f64(1.3));
    }

    fn soft_limits(clock: Clock) -> [Duration; 4] {
        let allowance = clock.allowance(44, Pace::guessed(1), &Tuning::TUNED);
        [0, STEADY_AFTER, 6, 50].map(|passes| allowance.soft(passes, &Tuning::TUNED))
    }

    #[test]
    fn a_move_gets_less_time_the_longer_it_has_been_the_best() {
        let [changed, recent, steady, obvious] =
            soft_limits(Clock::new(Duration::from_secs(60), Duration::ZERO));
        assert_eq!(changed, recent);
        assert!(steady < changed / 2 && obvious < steady);
        assert!(obvious > changed / 30);
    }

    #[test]
    fn no_pass_starts_after_45_percent_of_the_clock_while_more_moves_are_to_come() {
        let remaining = Duration::from_secs(10);
        for increment in [Duration::ZERO, Duration::from_secs(5)] {
            let soft_limit = |empties| {
                let clock = Clock::new(remaining, increment);
                clock.allowance(empties, Pace::guessed(1), &Tuning::TUNED).soft(0, &Tuning::TUNED)
            };
            let longest = (3..=60).map(soft_limit).max().unwrap();
            assert!((0.44..0.45).contains(&longest.div_duration_f64(remaining)), "{longest:?}");
        }
    }

    #[test]
    fn time_that_would_be_lost_is_not_saved() {
        let clock = Clock::new(Duration::from_secs(10), Duration::ZERO).refilled_after(1);
        assert!(soft_limits(clock).iter().all(|&soft| soft > Duration::from_secs(9)));
    }

    #[test]
    fn an_increment_is_not_spent_before_it_arrives() {
        let clock = Clock::new(Duration::from_millis(100), Duration::from_secs(5));
        assert!(clock.allowance(40, Pace::guessed(1), &Tuning::TUNED).hard < clock.remaining);
    }
}
