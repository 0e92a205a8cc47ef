//! Sets exercises from a player's progress, and notes the answers.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use outflank_core::error::{Result, bail};
use outflank_core::rules::{Color, Game, Move, Position, Symmetry};
use outflank_core::statistics::weighted_choice;

use super::mistakes::{Puzzle, canonical_move};
use super::progress::Progress;
use super::repertoire::Repertoire;
use super::schedule::Card;
use crate::human::OpeningCounts;

/// Something to find the right move in.
#[derive(Clone, Debug, PartialEq)]
pub enum Exercise {
    /// The start of a line of a repertoire. The player is to move at its end.
    Line(Game),
    /// A puzzle, on a board that is turned at random.
    Puzzle(Puzzle),
}

/// What the trainer says to an answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the answer was right.
    pub is_right: bool,
    /// In a repertoire these are its moves. In a puzzle, this is the answer and the play after it.
    pub expected: Vec<Move>,
    /// The repertoire's comment on a right move.
    pub comment: String,
    /// After a right move in a repertoire: the line up to the player's next turn, if it goes on.
    pub next: Option<Game>,
}

/// Plays the other side of a repertoire, and sets puzzles.
#[derive(Debug)]
pub struct Trainer<'a> {
    progress: &'a mut Progress,
    counts: &'a OpeningCounts,
    now: Duration,
    rng: Rng,
    is_ahead: bool,
}

/// Finds the lines of a repertoire that lead to a wanted position.
struct Paths<'a> {
    repertoire: &'a Repertoire,
    wanted: HashSet<Position>,
    known: HashMap<Position, bool>,
}

impl Paths<'_> {
    /// The moves from a position after which a wanted position can still be reached.
    fn useful_moves(&mut self, position: &Position) -> Vec<Move> {
        let mut moves = self.repertoire.moves(position);
        moves.retain(|&played| self.leads_to_wanted(canonical_move(position, played)[1]));
        moves
    }

    fn leads_to_wanted(&mut self, form: Position) -> bool {
        if let Some(&known) = self.known.get(&form) {
            return known;
        }
        let leads = self.wanted.contains(&form) || !self.useful_moves(&form).is_empty();
        self.known.insert(form, leads);
        leads
    }
}

impl<'a> Trainer<'a> {
    /// A trainer that favours the replies with the highest `counts`. `now` is the time since the
    /// start of 1970.
    pub fn new(progress: &'a mut Progress, counts: &'a OpeningCounts, now: Duration) -> Self {
        Self { progress, counts, now, rng: Rng::new(), is_ahead: false }
    }

    /// Makes its choices repeatable.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), ..self }
    }

    /// Whether it also sets what is not due yet.
    #[must_use]
    pub fn ahead(self, is_ahead: bool) -> Self {
        Self { is_ahead, ..self }
    }

    /// The next exercise, if anything is due. The repertoires come before the puzzles.
    pub fn next_exercise(&mut self) -> Option<Exercise> {
        let mut colors = Color::BOTH;
        self.rng.shuffle(&mut colors);
        let line = colors.into_iter().find_map(|color| self.advance(color, Game::default()));
        // Ahead of time there is always a line, so the puzzles would never get their turn.
        let prefers_puzzle = self.is_ahead && self.rng.bool();
        let line = line.map(Exercise::Line);
        let puzzle = self.next_puzzle().map(Exercise::Puzzle);
        if prefers_puzzle { puzzle.or(line) } else { line.or(puzzle) }
    }

    fn next_puzzle(&mut self) -> Option<Puzzle> {
        let puzzles = &self.progress.puzzles;
        let (puzzle, _) = if self.is_ahead {
            self.rng.choice(puzzles)?
        } else {
            let due = puzzles.iter().filter(|(_, card)| card.is_due(self.now));
            due.min_by_key(|(_, card)| card.due)?
        };
        Some(puzzle.transformed(Symmetry::numbered(self.rng.u8(..))))
    }

    /// Plays on until the player has a move to find. Returns `None` if nothing due lies ahead.
    fn advance(&mut self, color: Color, mut line: Game) -> Option<Game> {
        let asked = self.progress.asked_positions(color);
        let is_wanted = |it: &Position| self.is_ahead || self.progress.card(it).is_due(self.now);
        let mut paths = Paths {
            repertoire: self.progress.repertoire(color),
            wanted: asked.iter().copied().filter(is_wanted).collect(),
            known: HashMap::new(),
        };
        loop {
            let position = line.position();
            let form = position.canonical().0;
            let useful = paths.useful_moves(&position);
            // If the player could choose a move that avoids all that is due, the trainer chooses.
            let is_on_the_way =
                asked.contains(&form) && useful == paths.repertoire.moves(&position);
            if paths.wanted.contains(&form) || is_on_the_way {
                return Some(line);
            }
            // One game is added to each move, so that a rare one is trained too.
            let counted = self.counts.of(&position);
            let games = |played| counted.iter().find(|it| it.0 == played).map_or(0.0, |it| it.1);
            let options = useful.into_iter().map(|played| ((1.0 + games(played)).ln(), played));
            line.play(weighted_choice(options, &mut self.rng)?).ok()?;
        }
    }

    /// Judges the player's move at the end of a line. `None` gives up, and counts as wrong. Only a
    /// first try changes the schedule.
    pub fn answer_line(
        &mut self,
        line: &Game,
        played: Option<Move>,
        is_first_try: bool,
    ) -> Result<Verdict> {
        let position = line.position();
        let repertoire = self.progress.repertoire(position.side());
        let expected = repertoire.moves(&position);
        if expected.is_empty() {
            bail!("the repertoire has no move in this position");
        }
        let right = played.filter(|played| expected.contains(played));
        let comment = right.map_or("", |played| repertoire.comment(&position, played)).to_owned();
        if is_first_try {
            let card = self.progress.cards.entry(position.canonical().0).or_default();
            card.answer(right.is_some(), self.now);
        }
        let mut next = None;
        if let Some(played) = right {
            let mut longer = line.clone();
            longer.play(played)?;
            next = self.advance(position.side(), longer);
        }
        Ok(Verdict { is_right: right.is_some(), expected, comment, next })
    }

    /// Like [`Self::answer_line`], for a puzzle in any of its forms.
    pub fn answer_puzzle(
        &mut self,
        position: &Position,
        played: Option<Move>,
        is_first_try: bool,
    ) -> Result<Verdict> {
        let turned = |(puzzle, card): &'_ mut (Puzzle, Card)| {
            let fits = |it: &Symmetry| puzzle.position.transformed(*it) == *position;
            let expected = puzzle.transformed(Symmetry::all().find(fits)?).line;
            let legal = played.filter(|&played| position.play(played).is_ok());
            let is_right = legal.is_some_and(|played| position.are_alike(played, expected[0]));
            if is_first_try {
                card.answer(is_right, self.now);
            }
            Some(Verdict { is_right, expected, comment: String::new(), next: None })
        };
        match self.progress.puzzles.iter_mut().find_map(turned) {
            Some(verdict) => Ok(verdict),
            None => bail!("there is no puzzle with this position"),
        }
    }
}
