//! A game with all that its source says about it.

use std::borrow::Cow;

use outflank_core::error::{Result, bail};
use outflank_core::notation::{self, decimal};
use outflank_core::rules::{Color, Discs, Game, Move, Position, Scoring, Symmetry};

use crate::date;
use crate::tree::Tree;
use crate::verdict::{Ending, Verdict};

pub(crate) const MOST_TAGS: usize = 1000;
/// This tag holds the number of plies that were given to the players. Its name is in capitals, as
/// GGF and SGF keep no other tags.
const GIVEN_TAG: &str = "XOT";
/// The openings of Matthias Berg's XOT lists have this many moves.
const XOT_PLIES: usize = 8;

/// A game or a position, with what its source says about it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The start and the moves. A lone position is a game with no moves.
    pub game: Game,
    /// Black's name, or empty.
    pub black: String,
    /// White's name, or empty.
    pub white: String,
    /// The tournament or place, or empty.
    pub event: String,
    /// The date as it was written, or empty.
    pub date: String,
    /// The result as it was recorded.
    pub verdict: Option<Verdict>,
    /// Black's rating and White's.
    pub ratings: [Option<f64>; 2],
    /// Whatever else the source says of the game, under PGN's names where it has them.
    pub tags: Vec<(String, String)>,
    /// The comments, variations and move times. Read them through [`Self::tree`], which allows for
    /// changes to `game`.
    pub(crate) annotated: Option<Tree>,
    /// The scores that a problem file gives for moves.
    pub answers: Vec<(Move, Discs)>,
    /// WTHOR's theoretical result: a number of empties, and Black's discs after perfect play.
    #[doc(hidden)]
    pub theory: Option<(u8, u8)>,
    /// Each side's time control, as GGF writes it.
    pub clocks: [String; 2],
    /// The seconds that each side has used.
    pub seconds: [f64; 2],
    #[doc(hidden)]
    pub omissions: Omissions,
}

/// What the source left unwritten. Records that differ only in this are equal.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Omissions {
    /// A bit is set for each ply that is a pass which the source left out.
    pub(crate) passes: u128,
    /// Whether the source names a game, but gives neither moves nor a position.
    pub(crate) moves: bool,
}

impl PartialEq for Omissions {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Record {
    /// The recorded result, or else that of the final board. If only a winner is recorded and the
    /// board agrees, the margin comes from the board.
    pub fn outcome(&self) -> Option<Verdict> {
        if self.verdict.is_some_and(|verdict| !verdict.is_bare()) {
            return self.verdict;
        }
        let counted = self.game.position().result(Scoring::Japanese);
        match (self.verdict, counted) {
            (Some(Verdict::Winner(winner)), Some(margin))
                if margin.signum() != winner.pick(1, -1) =>
            {
                self.verdict
            }
            (_, Some(margin)) => Some(Verdict::Margin(margin.into())),
            (verdict, _) => verdict,
        }
    }

    /// A side's name, or empty.
    pub fn name(&self, color: Color) -> &str {
        color.pick(&self.black, &self.white)
    }

    /// The year of the `date`, if it names one.
    pub fn year(&self) -> Option<u16> {
        date::iso(&self.date).map(|date| date.year)
    }

    /// As much of the `date` as is beyond doubt: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub fn iso_date(&self) -> Option<String> {
        date::iso(&self.date).map(|date| date.text)
    }

    /// How many of the first moves were drawn for the players, as in XOT, and not chosen by them.
    /// That is the number in the tag `XOT`, or else 8 if the variant or the event is called XOT.
    pub fn given_plies(&self) -> usize {
        let names_xot = |text: &str| {
            text.split(|c: char| !c.is_ascii_alphabetic()).any(|it| it.eq_ignore_ascii_case("xot"))
        };
        let is_xot = self.tag("Variant").is_some_and(names_xot) || names_xot(&self.event);
        let stated = self.tag(GIVEN_TAG).and_then(|plies| plies.trim().parse().ok());
        stated.unwrap_or(if is_xot { XOT_PLIES } else { 0 }).min(self.game.moves().len())
    }

    /// Notes that so many of the first moves were drawn for the players.
    pub fn set_given_plies(&mut self, plies: usize) {
        self.tags.retain(|(name, _)| !name.eq_ignore_ascii_case(GIVEN_TAG));
        self.tags.push((GIVEN_TAG.into(), plies.to_string()));
    }

    /// The value of one of the `tags`, whose name may be in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Whether the record has comments, variations or move times.
    pub fn is_annotated(&self) -> bool {
        self.annotated.is_some()
    }

    /// The same game and variations, turned or mirrored. SGF's labels and marks are left out.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut record = self.clone();
        if symmetry != Symmetry::numbered(0) {
            let tree = self.tree().transformed(symmetry);
            record.game = tree.game();
            record.annotated = self.is_annotated().then_some(tree);
            for (played, _) in &mut record.answers {
                *played = symmetry.play(*played);
            }
        }
        record
    }

    /// The game as the main line of its tree of variations.
    #[doc(hidden)]
    pub fn tree(&self) -> Cow<'_, Tree> {
        match self.annotated.as_ref().filter(|tree| tree.start() == self.game.start()) {
            Some(tree) if tree.main_moves().eq(self.game.moves().iter().copied()) => {
                Cow::Borrowed(tree)
            }
            Some(tree) => Cow::Owned(tree.following(self.game.moves())),
            None => Cow::Owned(Tree::new(self.game.start()).following(self.game.moves())),
        }
    }

    /// Makes the main line of `tree` the game, and keeps the rest beside it.
    #[doc(hidden)]
    pub fn set_tree(&mut self, tree: Tree) {
        self.game = tree.game();
        self.seconds = [0.0; 2];
        for node in tree.main_line().map(|id| &tree[id]) {
            self.seconds[node.mover() as usize] += node.annotation.seconds.unwrap_or(0.0);
        }
        self.annotated = (!tree.is_bare()).then_some(tree);
    }

    /// The number of plies before move `number`. Moves are numbered as in the source, so a pass
    /// that the source left out has no number.
    pub fn plies_before(&self, number: usize) -> usize {
        let plies = self.game.moves().len();
        let mut written = (0..plies).filter(|&ply| self.omissions.passes >> ply & 1 == 0);
        number.checked_sub(1).map_or(0, |index| written.nth(index).unwrap_or(plies))
    }

    pub(crate) fn replay(&mut self, color: Option<Color>, played: Move) -> Result<()> {
        self.omissions.passes |= notation::replay(&mut self.game, color, played)?;
        Ok(())
    }

    pub(crate) fn next_number(&self) -> u32 {
        notation::next_move_number(self.game.start(), self.game.position())
    }

    /// Adds a tag. Different values under one name are joined by semicolons.
    pub(crate) fn add_tag(&mut self, name: &str, value: &str) -> Result<()> {
        if self.tags.len() >= MOST_TAGS {
            bail!("the game has more tags than the limit of {MOST_TAGS}");
        }
        let name = if name.is_empty() { "Unnamed" } else { name };
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            _ if value.is_empty() => {}
            Some((_, old)) if old == value => {}
            Some((_, old)) => old.extend(["; ", value]),
            None => self.tags.push((name.into(), value.into())),
        }
        Ok(())
    }

    /// Parses the result; the moves must have been read first. Text that is not a result is kept as
    /// a tag.
    pub(crate) fn read_result(&mut self, text: &str) -> Result<()> {
        if Verdict::of_text(text, Position::START).is_none() && !["*", "?"].contains(&text.trim()) {
            return self.add_tag("ResultText", text.trim());
        }
        let verdict = Verdict::of_text(text, self.game.position());
        self.verdict =
            verdict.filter(|it| !it.is_bare() || self.ending().is_none()).or(self.verdict);
        Ok(())
    }

    /// Moves the reason why the game ended from its tag into the result, if there is one.
    pub(crate) fn absorb_ending_tag(&mut self) {
        for name in ["Termination", "Ending"] {
            if let Some(ending) = self.tag(name).and_then(Ending::named)
                && let Some(outcome) = self.outcome()
            {
                self.verdict = Some(Verdict::Stopped(outcome.margin(), ending));
                self.tags.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
            }
        }
    }

    /// Why the game was not played to its end, if that is recorded.
    pub fn ending(&self) -> Option<Ending> {
        if let Verdict::Stopped(_, ending) = self.verdict? { Some(ending) } else { None }
    }

    /// Describes how the recorded result contradicts the final board, unless a forfeit or komi
    /// explains the difference.
    pub(crate) fn contradiction(&self) -> Option<String> {
        let last = self.game.position();
        let verdict = self.verdict?;
        let counted = last.result(Scoring::Japanese)?;
        let possible = [counted, last.result(Scoring::European)?, 64, -64].map(f64::from);
        let said = match verdict {
            Verdict::Winner(winner) if counted.signum() != winner.pick(1, -1) => {
                format!("a win for {}", winner.title())
            }
            Verdict::Margin(margin) if !possible.contains(&margin) => {
                format!("{margin:+} for Black")
            }
            _ => return None,
        };
        let has_komi = self.tag("KM").and_then(decimal).is_some_and(|komi| komi != 0.0);
        let was_stopped =
            self.tag("Termination").is_some_and(|how| !how.eq_ignore_ascii_case("normal"));
        (!has_komi && !was_stopped).then(|| {
            format!("the result is given as {said}, but the final board shows {counted:+}")
        })
    }
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self { game, ..Self::default() }
    }
}

pub(crate) fn number_or_empty(number: Option<f64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}
