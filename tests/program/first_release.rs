//! A program written against the library of 0.1.0. It names every public item of that release, and
//! must compile and pass unchanged in all later ones.

#![deny(warnings)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use outflank::*;

const ENDGAME: &str = "OXXOO---OOXOOOXOOOOXOXO-XXOOOX-XXXOOOXXXXXXXOXXXXXX-OOOXXXXOOO-O O";

#[test]
fn types_keep_their_traits() {
    fn plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn value<T: Copy + Eq + Hash + Display>() {}
    fn error<T: std::error::Error + Eq + 'static>() {}
    fn movable<T: Send + Debug>() {}
    plain::<(Error, Options, Record, Game, Position, Limits, Report, Line, Stop, Clock)>();
    plain::<(Color, Move, Square, Score, Scoring, Bound, IllegalMove)>();
    _ = [value::<Color>, value::<Move>, value::<Square>, value::<Score>, value::<Position>];
    _ = [error::<Error>, error::<IllegalMove>, movable::<Engine>];
    let _: fn() -> std::process::ExitCode = outflank::cli::main;
    assert_eq!(
        Error::from(IllegalMove::GameOver),
        std::io::Error::other("the game is over").into()
    );
}

#[test]
fn the_rules_and_the_readers_behave_the_same() -> Result<(), Error> {
    let square = Square::new(5, 4).unwrap();
    assert_eq!((square.index(), square.column(), square.row()), (37, 5, 4));
    let mut game = Game::new(Position::START);
    game.play(square.into())?;
    game.play("D6".parse()?)?;
    assert_eq!(game.play(Move::Place(square)), Err(IllegalMove::Occupied(square)));
    assert_eq!((game.transcript().as_str(), game.positions().count()), ("f5d6", 3));
    game.truncate(1);
    let position = game.start().play(game.moves()[0])?;
    assert_eq!((position, position.side()), (game.position(), !Color::Black));
    assert_eq!((position.count(Color::Black), position.empties()), (4, 59));
    assert_eq!(position.disc(square), Some(Color::Black));
    assert_eq!(position.legal_moves().filter_map(Move::square).count(), 3);
    assert!(!position.is_over() && !position.must_pass());

    let end: Option<i32> =
        "e6f4e3f6g5d6e7f5c5".parse::<Game>()?.position().result(Scoring::European);
    assert_eq!((end, Scoring::Japanese.margin(34, 27)), (Some(13), 10));
    let score = Score::from_discs(3) - -Score::from_discs(2);
    assert_eq!((score.discs(), score.rounded(), score.to_string()), (5.0, 5, "+5".into()));

    let record = read_text("[Black \"Ada\"]\n1. f5 f6 2. e6").next().unwrap()?;
    let Record { game, black, white, event, date, .. } = record;
    assert_eq!([black, white, event, date], ["Ada", "", "", ""]);
    assert_eq!(Record::from(game).game.transcript(), "f5f6e6");
    assert!(read_file("no such file").is_err());
    let error = "f5d6a1".parse::<Game>().unwrap_err();
    assert_eq!(error.to_string(), "move 3 (a1): a1 flips nothing");
    Ok(())
}

#[test]
fn the_engine_behaves_the_same() -> Result<(), Error> {
    assert!(Engine::new(&Options::default().weights("no such file")).is_err());
    let mut engine = Engine::new(&Options::default().threads(2).hash_mb(4))?;
    let endgame: Position = ENDGAME.parse()?;
    let report = engine.solve(&endgame);
    assert_eq!((report.best_move(), report.score().rounded()), (Some("h1".parse()?), -4));
    assert!(report.is_exact() && report.confidence == Some(100) && report.nodes > 0);

    engine.clear();
    let report = engine.search(&endgame, &Limits::default().win_loss_draw().confidence(100));
    let Line { moves, score, bound, from_book, .. } = &report.lines[0];
    let is_bounded = match bound {
        Bound::AtMost => true,
        Bound::Equal | Bound::AtLeast => false,
    };
    assert!(report.is_proven() && is_bounded && score.rounded() < 0);
    assert!(!moves.is_empty() && !from_book);

    let long = Duration::from_secs(600);
    let limits = Limits::default().depth(4).lines(2).nodes(1 << 30).time(long);
    let (stop, mut steps) = (Stop::new(), 0);
    let limits = limits.clock(Clock::new(long, Duration::ZERO));
    let report = engine.search_with(&Position::START, &limits, &stop, |_| steps += 1);
    assert!(report.depth == 4 && report.lines.len() == 2 && steps > 0 && report.elapsed < long);
    stop.stop();
    assert!(stop.is_stopped());
    Ok(())
}
