//! The state of the full-screen game, and what keys and clicks do to it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::Session;
use super::engine_thread::{Answer, EngineThread, Task};
use crate::review::{Judgement, Review};
use crate::{Move, Position, Report, Square};

const FLIP_TIME: Duration = Duration::from_millis(260);
/// The computer waits this long before it replies, so that each move can be seen.
const PAUSE: Duration = Duration::from_millis(450);

const NO_UNDO: &str = "There is nothing to undo.";

/// Where the cursor starts if there is no move.
const D3: Square = Square::new(3, 2).unwrap();

pub(super) struct App {
    pub(super) session: Session,
    engine: EngineThread,
    pub(super) cursor: Square,
    /// The column of a move that is being typed.
    pub(super) typed: Option<char>,
    pub(super) message: String,
    pub(super) wants_hints: bool,
    hints: Option<(Position, Report)>,
    /// The judgements that the review of a finished game has made so far, by ply.
    pub(super) judgements: BTreeMap<usize, Judgement>,
    /// The whole review, once it is done.
    pub(super) review: Option<Review>,
    /// How many moves are on the board, if the user is stepping through a finished game.
    viewed: Option<usize>,
    /// The position before the latest move, and when that was played.
    flipping: Option<(Position, Instant)>,
    pub(super) paused: bool,
    pub(super) shows_help: bool,
    pub(super) wants_to_quit: bool,
}

/// Tells of a forced pass until a person has moved again. Otherwise it is empty.
fn pass_notice(session: &Session) -> String {
    session.live.forced_pass().map(|pass| pass.to_string()).unwrap_or_default()
}

impl App {
    pub(super) fn new(session: Session, engine: EngineThread) -> Self {
        let cursor = session.position().legal_moves().find_map(Move::square).unwrap_or(D3);
        let message = pass_notice(&session);
        Self {
            session,
            engine,
            cursor,
            typed: None,
            message,
            wants_hints: false,
            hints: None,
            judgements: BTreeMap::new(),
            review: None,
            viewed: None,
            flipping: None,
            paused: false,
            shows_help: false,
            wants_to_quit: false,
        }
    }

    /// How many moves of the game the board shows.
    pub(super) fn shown_plies(&self) -> usize {
        self.viewed.unwrap_or(self.session.game().moves().len())
    }

    pub(super) fn shown(&self) -> Position {
        self.session.game().positions().nth(self.shown_plies()).unwrap_or(self.session.position())
    }

    pub(super) fn last_square(&self) -> Option<Square> {
        self.session.game().moves()[..self.shown_plies()]
            .iter()
            .rev()
            .find_map(|played| played.square())
    }

    /// The judgement of the move that led to the position shown.
    pub(super) fn judgement(&self) -> Option<&Judgement> {
        self.judgements.get(&self.shown_plies().checked_sub(1)?)
    }

    pub(super) fn hints(&self) -> Option<&Report> {
        self.hints
            .as_ref()
            .filter(|(position, _)| self.wants_hints && *position == self.shown())
            .map(|(_, report)| report)
    }

    /// While discs turn over, returns the position before the move and the progress from 0 to 1.
    pub(super) fn animation(&self) -> Option<(Position, f32)> {
        self.flipping
            .map(|(before, since)| (before, since.elapsed().div_duration_f32(FLIP_TIME)))
            .filter(|&(_, done)| done < 1.0)
    }

    pub(super) fn is_human_turn(&self) -> bool {
        !self.session.is_over() && !self.session.computer_to_move()
    }

    /// Looks at the clock, and gives the engine its task and takes its answers.
    pub(super) fn tick(&mut self) {
        self.session.check_flag();
        let task = match self.session.is_over() {
            true if self.review.is_none() => {
                Some(Task::Review(self.session.game().clone(), self.session.given_plies()))
            }
            false if self.session.computer_to_move() && !self.paused => {
                Some(Task::Move(self.session.position()))
            }
            _ => self.wants_hints.then(|| Task::Hints(self.shown())),
        };
        // A timed game has no pause, since it would come off the computer's clock.
        let is_pausing = self.session.plan.time.is_none()
            && self.flipping.is_some_and(|(_, since)| since.elapsed() < PAUSE);
        let waits = is_pausing && matches!(task, Some(Task::Move(_)));
        self.engine.set_task(task, self.session.engine_clock());
        while !waits && let Some(answer) = self.engine.answer() {
            match answer {
                Answer::Move(played) => self.play(played),
                Answer::Hints(report) => self.hints = Some((self.shown(), report)),
                Answer::Judgement(judged) => drop(self.judgements.insert(judged.ply, judged)),
                Answer::Reviewed(Ok(review)) => self.review = Some(review),
                Answer::Reviewed(Err(cause)) => {
                    self.message = format!("The game cannot be reviewed: {cause}.");
                    self.review = Some(Review::default());
                }
            }
        }
    }

    fn play(&mut self, played: Move) {
        let before = self.session.position();
        match self.session.play(played) {
            Ok(()) => {
                self.flipping = Some((before, Instant::now()));
                self.message = pass_notice(&self.session);
                self.engine.set_task(None, None);
            }
            Err(cause) => self.message = format!("Illegal move: {cause}."),
        }
    }

    pub(super) fn choose(&mut self, square: Square) {
        self.cursor = square;
        self.typed = None;
        if let Some(plies) = self.stepped_to() {
            let mut line = self.session.game().clone();
            line.truncate(plies);
            match line.play(square.into()) {
                Ok(()) => self.branch(plies),
                Err(cause) => return self.message = format!("Illegal move: {cause}."),
            }
        }
        if self.session.computer_to_move() {
            self.message = format!("It is {}'s turn.", self.session.position().side().title());
        } else {
            self.play(square.into());
        }
    }

    /// How many moves are shown, if that is not all.
    fn stepped_to(&self) -> Option<usize> {
        self.viewed.filter(|&plies| plies < self.session.game().moves().len())
    }

    fn branch(&mut self, plies: usize) {
        self.session.branch(plies);
        self.reset_view(true, "");
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.paused = is_paused;
        self.session.set_paused(is_paused);
    }

    fn undo(&mut self) {
        let Some(plies) = self.stepped_to() else {
            let undone = self.session.undo();
            self.set_paused(self.session.is_only_watched());
            return self.reset_view(undone, NO_UNDO);
        };
        match self.session.game().moves()[..plies].iter().rposition(|it| *it != Move::Pass) {
            Some(last) => self.branch(last),
            None => self.message = NO_UNDO.into(),
        }
    }

    /// Resets the view after a change that was not a move, or shows `otherwise` if none happened.
    fn reset_view(&mut self, happened: bool, otherwise: &str) {
        self.message = if happened { String::new() } else { otherwise.into() };
        if happened {
            self.viewed = None;
            self.flipping = None;
            self.review = None;
            self.judgements.clear();
            self.engine.set_task(None, None);
        }
    }

    fn step(&mut self, plies: isize) {
        self.viewed = Some(
            self.shown_plies().saturating_add_signed(plies).min(self.session.game().moves().len()),
        );
        self.message.clear();
    }

    /// Jumps to the next costly move, going round at the end.
    fn next_mistake(&mut self) {
        let mut mistakes = self
            .judgements
            .values()
            .filter(|it| !it.choices.is_empty() || it.is_mistake())
            .map(|it| it.ply + 1);
        self.viewed = mistakes
            .clone()
            .find(|&ply| ply > self.shown_plies())
            .or(mistakes.next())
            .or(self.viewed);
    }

    fn move_cursor(&mut self, across: i8, down: i8) {
        let moved = Square::new(
            self.cursor.column().wrapping_add_signed(across),
            self.cursor.row().wrapping_add_signed(down),
        );
        self.cursor = moved.unwrap_or(self.cursor);
    }

    pub(super) fn press(&mut self, key: KeyEvent) {
        let code = key
            .code
            .as_char()
            .map_or(key.code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
        let typed = self.typed.take();
        let over = self.session.is_over();
        let watching = self.session.is_only_watched();
        match code {
            KeyCode::Char('q') => self.wants_to_quit = true,
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                self.wants_to_quit = true
            }
            _ if self.shows_help => self.shows_help = false,
            KeyCode::Char('?') => self.shows_help = true,
            KeyCode::Char(letter @ 'a'..='h') => self.typed = Some(letter),
            KeyCode::Char(digit @ '0'..='9') => {
                match typed.and_then(|letter| Square::named(letter, digit)) {
                    Some(square) => self.choose(square),
                    None => {
                        self.message =
                            "A move is a letter from a to h, then a digit from 1 to 8.".into()
                    }
                }
            }
            KeyCode::Char('i') => self.wants_hints = !self.wants_hints,
            KeyCode::Char('u') => self.undo(),
            KeyCode::Char('x') => {
                let left = self.session.leave_variation();
                self.reset_view(left, "This is no variation.");
            }
            KeyCode::Char('r') => {
                let redone = self.session.redo();
                self.reset_view(redone, "There is nothing to redo.");
            }
            KeyCode::Char('n') => {
                let started = self.session.next_game();
                self.reset_view(started, super::session::UNFINISHED);
            }
            KeyCode::Char('m') if over => self.next_mistake(),
            KeyCode::Left | KeyCode::Up if over => self.step(-1),
            KeyCode::Right | KeyCode::Down if over => self.step(1),
            KeyCode::Home if over => self.step(isize::MIN),
            KeyCode::End if over => self.step(isize::MAX),
            KeyCode::Left => self.move_cursor(-1, 0),
            KeyCode::Right => self.move_cursor(1, 0),
            KeyCode::Up => self.move_cursor(0, -1),
            KeyCode::Down => self.move_cursor(0, 1),
            KeyCode::Char(' ') if watching => self.set_paused(!self.paused),
            // People press Enter out of habit after typing a move. The cursor is then still on that
            // move, and the key is ignored.
            KeyCode::Enter | KeyCode::Char(' ')
                if self.is_human_turn() && self.last_own_square() != Some(self.cursor) =>
            {
                self.choose(self.cursor)
            }
            _ => {}
        }
    }

    fn last_own_square(&self) -> Option<Square> {
        let own = self
            .session
            .game()
            .turns()
            .filter(|(position, _)| self.session.live.is_human(position.side()));
        own.filter_map(|(_, played)| played.square()).last()
    }
}
