//! What each generation of a run does: the settings that the user gave, and those that it chooses.

use outflank_core::eval::Evaluation;
use outflank_core::eval::network::Dimensions;

use super::fit::Schedule;
use super::selfplay::Play;
use super::trainer::Start;

/// The settings of a run. They may change between two generations.
///
/// Start from [`Plan::default`], and set only what you want to fix. The defaults of `games`,
/// `play`, `window`, `positions`, `paths` and each field of `schedule` are placeholders, not usable
/// settings. Where a placeholder remains, the run chooses a value for each generation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The run ends once it has this many generations.
    pub generations: u64,
    /// How many games each generation plays, apart from those of helpers.
    pub games: u64,
    /// How deeply the self-play games are searched.
    pub play: Play,
    /// How many generations' games are fitted.
    pub window: u64,
    /// What each fit starts from: the last generation's network, or random numbers.
    pub start: Start,
    /// How the games are fitted.
    pub schedule: Schedule,
    /// The number of positions for [`Trainer::probcut`](super::Trainer::probcut). With 0, that step
    /// is left out.
    pub positions: u64,
    /// The number of paths for [`Trainer::ordering`](super::Trainer::ordering), which runs once a
    /// network has won. With 0, the ordering is not refitted.
    pub paths: u64,
    /// The most games of the sequential test against the best weights so far.
    pub match_games: u64,
    /// The nodes per move for the best weights in the sequential test. The new network gets as many
    /// as it searches in the same time.
    pub match_nodes: u64,
    /// The long fit that may come first. There is none if the user sets `window`, `start` or
    /// `schedule`.
    pub(super) broad_fit: Option<BroadFit>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            generations: u64::MAX,
            games: u64::MAX,
            play: Play::new(u32::MAX, u32::MAX),
            window: u64::MAX,
            start: Start::Weights,
            schedule: Schedule { epochs: -1.0, rate: -1.0, decay: -1.0, lambda: -1.0 },
            positions: u64::MAX,
            paths: u64::MAX,
            match_games: 20_000,
            match_nodes: 10_000,
            broad_fit: Some(BROAD_FIT),
        }
    }
}

/// The settings that a run chooses for a generation.
#[derive(Clone, Copy)]
struct Stage {
    games: u64,
    play: Play,
    window: u64,
    schedule: Schedule,
    positions: u64,
    paths: u64,
}

/// A stage for a network that still has much to learn. It has a high learning rate, and uses only
/// the latest generation's games.
const fn early(games: u64, play: Play, lambda: f64) -> Stage {
    let schedule = Schedule { epochs: 3.0, rate: 0.012, decay: 0.07, lambda };
    Stage { games, play, window: 1, schedule, positions: games / 200, paths: games / 2 }
}

/// The first generations of a run from blank weights. Their evaluation is poor, so the games are
/// shallow and the labels depend mostly on the games' results.
const EARLY_STAGES: [Stage; 8] = [
    early(10_000, Play::new(1, 8), 1.0),
    early(20_000, Play::new(2, 10), 0.9),
    early(40_000, Play::new(3, 12), 0.8),
    early(80_000, Play::new(3, 12), 0.7),
    early(160_000, Play::new(3, 12), 0.6),
    early(320_000, Play::new(3, 12), 0.5),
    early(800_000, Play::new(3, 12), 0.5),
    LAST_SHALLOW_STAGE,
];

/// The first generation of a run from weights of an earlier version. Its network starts from random
/// numbers, and needs millions of games to catch up. Until then, more games help more than deeper
/// ones.
const UPGRADE_STAGE: Stage = Stage {
    games: 3_000_000,
    play: Play::new(3, 12),
    schedule: Schedule { epochs: 5.0, rate: 0.012, decay: 0.07, lambda: 0.5 },
    ..LATE_STAGE
};

/// The last stage of shallow games. More of them would teach the network almost nothing.
const LAST_SHALLOW_STAGE: Stage =
    Stage { games: 2_000_000, play: Play::new(4, 14), window: 3, ..LATE_STAGE };

/// The stage for all later generations. Its deeper games correct the bias that shallow scores leave,
/// mostly in the first half of the game. While those games are few, the learning rate is low, so
/// that the network keeps what it has learnt from others.
const LATE_STAGE: Stage = Stage {
    games: 1_000_000,
    play: Play::new(8, 14),
    window: 6,
    schedule: Schedule { epochs: 2.0, rate: 0.003, decay: 0.02, lambda: 0.5 },
    positions: 16_000,
    paths: 400_000,
};

/// A long fit that comes before a generation's own, and also takes the games of earlier generations.
///
/// Even shallow games teach the rare patterns, and the generation's own fit then corrects their bias.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct BroadFit {
    /// How many generations it takes beyond the window.
    pub(super) extra_generations: u64,
    /// With fewer games it is left out, since a long fit of four million gains almost nothing.
    pub(super) least_games: u64,
    pub(super) schedule: Schedule,
}

const BROAD_FIT: BroadFit = BroadFit {
    extra_generations: 2,
    least_games: 7_000_000,
    schedule: Schedule { epochs: 4.0, rate: 0.008, decay: 0.05, lambda: 0.5 },
};

/// The kind of weights that a run began with.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Blank,
    EarlierVersion,
    Trained,
}

impl Origin {
    pub(super) fn of(evaluation: &Evaluation) -> Self {
        match evaluation {
            Evaluation::Current(network) if network.is_blank() => Self::Blank,
            Evaluation::Version2(network) if network.is_blank() => Self::Blank,
            Evaluation::Current(_) => Self::Trained,
            Evaluation::Version1(_) | Evaluation::Version2(_) => Self::EarlierVersion,
        }
    }

    /// The stages that come before the late one.
    fn first_stages(self) -> &'static [Stage] {
        match self {
            Self::Blank => &EARLY_STAGES,
            Self::EarlierVersion => &[UPGRADE_STAGE, LAST_SHALLOW_STAGE],
            Self::Trained => &[],
        }
    }
}

/// The state of a run before a generation.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub(super) origin: Origin,
    /// How many generations are finished.
    pub(super) finished: usize,
    /// Whether the latest generation was not kept.
    pub(super) has_failed: bool,
}

impl Standing {
    fn stage(self) -> Stage {
        let first_stages = self.origin.first_stages();
        if let Some(&stage) = first_stages.get(self.finished) {
            return stage;
        }
        let late_generations = self.finished - first_stages.len();
        // After a late generation that was not kept, a gain needs more games to show.
        let games = LATE_STAGE.games * if self.has_failed && late_generations > 0 { 2 } else { 1 };
        // The shallow games of the first stages are left out, as they would bring their bias back.
        let window = LATE_STAGE.window.min(late_generations as u64 + 1);
        Stage { games, window, ..LATE_STAGE }
    }
}

/// Returns `given`, or `chosen` if `given` is still the placeholder `unset`.
fn choose<T: PartialEq>(given: T, unset: T, chosen: T) -> T {
    if given == unset { chosen } else { given }
}

impl Plan {
    /// A plan that fits a new network in each generation, to the games of all generations. It needs
    /// millions of games to catch up with the built-in weights, but does not inherit their biases.
    pub fn afresh(dimensions: Dimensions) -> Self {
        let schedule = Schedule { epochs: 8.0, ..Schedule::default() };
        Self { start: Start::Fresh(dimensions), window: 1000, schedule, ..Self::default() }
    }

    /// The plan's search depths, with each placeholder replaced by the depth in `chosen`.
    pub(super) fn play_or(&self, chosen: Play) -> Play {
        let unset = Self::default().play;
        let depth = choose(self.play.depth, unset.depth, chosen.depth);
        Play::new(depth, choose(self.play.exact, unset.exact, chosen.exact))
    }

    /// The same plan, with every setting chosen for the next generation.
    pub(super) fn completed(&self, standing: Standing) -> Self {
        let stage = standing.stage();
        let unset = Self::default();
        let schedule = |field: fn(&Schedule) -> f64| {
            choose(field(&self.schedule), field(&unset.schedule), field(&stage.schedule))
        };
        let is_fit_unset = self.window == unset.window
            && self.start == unset.start
            && self.schedule == unset.schedule;
        Self {
            games: choose(self.games, unset.games, stage.games),
            play: self.play_or(stage.play),
            window: choose(self.window, unset.window, stage.window),
            schedule: Schedule {
                epochs: schedule(|it| it.epochs),
                rate: schedule(|it| it.rate),
                decay: schedule(|it| it.decay),
                lambda: schedule(|it| it.lambda),
            },
            broad_fit: self.broad_fit.filter(|_| is_fit_unset),
            positions: choose(self.positions, unset.positions, stage.positions),
            paths: choose(self.paths, unset.paths, stage.paths),
            ..*self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_chooses_only_what_was_not_given_and_grows_after_a_failure() {
        let mut plan = Plan::default();
        plan.play.exact = 5;
        plan.schedule.rate = 0.0;
        let at = |origin, finished, has_failed| {
            plan.completed(Standing { origin, finished, has_failed })
        };
        let first = at(Origin::Blank, 0, false);
        assert_eq!((first.games, first.play), (10_000, Play::new(1, 5)));
        assert_eq!((first.schedule.rate, first.schedule.lambda), (0.0, 1.0));
        assert_eq!(first.broad_fit, None);
        assert_eq!(at(Origin::Blank, EARLY_STAGES.len(), false), at(Origin::Trained, 0, false));
        assert_eq!(at(Origin::EarlierVersion, 0, false).games, UPGRADE_STAGE.games);
        assert_eq!(at(Origin::EarlierVersion, 2, true), at(Origin::Trained, 0, false));
        let windows = [2, 3, 99].map(|finished| at(Origin::EarlierVersion, finished, false).window);
        assert_eq!(windows, [1, 2, LATE_STAGE.window]);
        let games = [false, true].map(|has_failed| at(Origin::Trained, 9, has_failed).games);
        assert_eq!(games, [LATE_STAGE.games, 2 * LATE_STAGE.games]);
    }
}
