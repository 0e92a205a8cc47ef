//! Opening books.

mod egaroucid;
mod firm_and_packed;
mod following;

use std::collections::HashSet;

use outflank::Position;
use outflank::book::Book;
use serde_json::Value;

use crate::support::*;

/// Each move with its score, and whether it stays in the book.
fn show(folder: &Folder, book: &str, position: &str) -> Vec<(String, f64, bool)> {
    let choice = |row: &Value| {
        (
            row["move"].as_str().unwrap().into(),
            row["score"].as_f64().unwrap(),
            row["in_book"] == true,
        )
    };
    folder
        .run(&format!("book show {position} --book {book} --json"))
        .ok()
        .json()
        .iter()
        .map(choice)
        .collect()
}

fn with_pass() -> Folder {
    let folder = Folder::new();
    folder.run(&format!("book add a.book {BEFORE_PASS}d6 --depth 4")).ok();
    folder
}

#[test]
fn values_travel_back_through_a_pass() {
    let folder = with_pass();
    let before = show(&folder, "a.book", BEFORE_PASS);
    let after = show(&folder, "a.book", &format!("{BEFORE_PASS}pa"));
    assert_eq!(before, [("pass".into(), -after[0].1, true)]);
    assert!(after.len() == 2 && after[0].1 != 0.0);
    assert_eq!(folder.run("book check a.book").ok().out, "11 positions; all sound\n");
}

#[test]
fn symmetries_and_transpositions_are_found() {
    let folder = Folder::new();
    folder.run("book add a.book f5d6c3d3c4 --depth 2").ok();
    for (line, next) in
        [("f5d6", "c3"), ("d3c5", "f6"), ("c4e3", "f6"), ("e6f4", "c3"), ("f5d6c4d3c3", "")]
    {
        let known = show(&folder, "a.book", line);
        assert!(
            known.iter().any(|(played, _, linked)| next.is_empty() || played == next && *linked),
            "{line}: {known:?}"
        );
    }
}

#[test]
fn an_export_has_a_leaf_beside_each_link_and_imports_again() {
    let folder = with_pass();
    folder.run("book export a.book --out book.dat").ok();
    folder.run("book import book.dat --out b.book").ok();
    folder.run("book import book.dat --out a.book").fails_with("the file exists");
    for line in ["", "d3", BEFORE_PASS, &format!("{BEFORE_PASS}d6")] {
        let ours = show(&folder, "a.book", line);
        let theirs = show(&folder, "b.book", line);
        assert!(
            ours.len() == theirs.len()
                && ours.iter().all(|own| theirs.iter().any(|other| other.0 == own.0
                    && other.2 == own.2
                    && (other.1 - own.1).abs() <= 0.51))
        );
    }
    assert_eq!(show(&folder, "b.book", "d3").iter().filter(|(_, _, linked)| !linked).count(), 1);
}

#[test]
fn growing_in_two_runs_on_any_threads_gives_the_same_book() {
    let folder = Folder::new();
    folder.run("book grow a.book --size 60 --depth 3 --threads 1").ok();
    let first = folder.run("book grow b.book --size 2 --depth 3").ok().out;
    assert_eq!(
        (
            first.as_str(),
            folder.run("book grow b.book --size 60 --depth 3 --threads 3").ok().out.as_str()
        ),
        ("2 positions\n", "60 positions\n")
    );
    assert!(folder.bytes("a.book") == folder.bytes("b.book"));
    folder.run(&format!("book add c.book {BEFORE_PASS} --depth 3")).ok();
    folder.run("book merge a.book c.book --depth 3").ok();
    folder.run("book check a.book").ok();
    assert_eq!(show(&folder, "a.book", BEFORE_PASS)[0].0, "pass");
}

#[test]
fn the_built_in_book_can_be_merged_into_another() {
    let folder = Folder::new();
    folder.run("book merge a.book built-in --depth 1").ok();
    assert_eq!(folder.run("book check a.book").ok().out, folder.run("book check").ok().out);
}

#[test]
fn damaged_and_foreign_books_are_refused_with_the_cause() {
    let folder = with_pass();
    folder.run("book export a.book --out book.dat").ok();
    let ours = folder.bytes("a.book");
    let edax = folder.bytes("book.dat");
    let changed =
        |bytes: &[u8], at: usize, value: u8| [&bytes[..at], &[value], &bytes[at + 1..]].concat();
    let cases = [
        (ours[..ours.len() - 7].to_vec(), "cut short"),
        (changed(&ours, 19, 0x7f), "its header counts"),
        (changed(&ours, 8, 9), "version 9"),
        (changed(&ours, 72, !ours[72]), "checksum"),
        (edax.clone(), "book import"),
        (b"hello".to_vec(), "not an Outflank book"),
    ];
    for (bytes, cause) in cases {
        folder.write("bad.book", &bytes);
        folder.run("book grow bad.book --size 99").fails_with(cause);
        assert!(folder.bytes("bad.book") == bytes);
    }
    for (bytes, cause) in [
        (edax[..edax.len() - 3].to_vec(), "cut short"),
        (changed(&edax, 41, 0x7f), "at most"),
        (ours, "not an Edax book"),
    ] {
        folder.write("bad.dat", bytes);
        folder.run("book import bad.dat --out new.book").fails_with(cause);
    }
    assert!(!folder.path("new.book").exists());
}

#[test]
fn a_second_writer_is_turned_away() {
    let folder = with_pass();
    let _lock = outflank_records::files::LockedFile::open(&folder.path("a.book")).unwrap();
    folder.run("book add a.book f5").fails_with("another process is writing it");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_book() {
    let folder = with_pass();
    let before = folder.bytes("a.book");
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" book grow a.book --size 200 --depth 1";
    let output = std::process::Command::new("sh")
        .args(["-c", script, PROGRAM])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.code() == Some(1) && folder.bytes("a.book") == before, "{output:?}");
}

#[test]
fn the_built_in_book_is_sound_marked_and_used_only_where_it_belongs() {
    let folder = with_pass();
    folder.run("book check").ok();
    assert!(folder.feed("", &[], "outflank-hints").ok().out.contains("kind book"));
    assert!(
        folder
            .feed("--no-book --depth 1", &[], "outflank-hints")
            .ok()
            .out
            .contains("kind estimate")
    );
    let from_book = |options: &str| {
        folder.run(&format!("analyze d3 --depth 1 --json {options}")).ok().json()[0]["book"] == true
    };
    assert!(!from_book("") && from_book("--book a.book"));
    let review = folder
        .run(&format!("review {BEFORE_PASS}d6c7 --depth 2 --book a.book --json"))
        .ok()
        .json()
        .remove(0);
    assert!(review["moves"][0]["book"] == true && review["moves"][0]["loss"] == 0);
}

#[test]
fn twenty_games_below_full_strength_have_six_openings() -> Result<(), outflank::Error> {
    use outflank::opening::Openings;
    use outflank::{Game, Player, Settings, Stop};
    let mut settings = Settings::default();
    settings.seed = Some(1);
    settings.effort = outflank::Effort::at_level(9);
    let mut player = Player::new(settings)?;
    let openings = Openings::built_in();
    let mut names = std::collections::HashSet::new();
    for _ in 0..20 {
        let mut game = Game::default();
        for _ in 0..10 {
            game.play(player.choose(&game.position(), None, &Stop::new()).best_move().unwrap())?;
        }
        names.extend(openings.of_game(&game));
    }
    assert!(names.len() >= 6, "{names:?}");
    Ok(())
}

#[test]
fn only_a_lower_level_or_an_explicit_margin_gives_up_more_than_the_tolerance()
-> Result<(), outflank::Error> {
    use outflank::book::TOLERANCE;
    use outflank::{Player, Score, Settings, Stop};
    let book = Book::built_in()?;
    let largest_loss = |player: &mut Player| {
        let mut largest = 0.0_f64;
        for _ in 0..100 {
            let mut position = Position::START;
            for _ in 0..6 {
                let report = player.choose(&position, None, &Stop::new());
                let best = book.choices(&position).unwrap()[0].score;
                largest = largest.max(best.discs() - report.score().discs());
                position = position.play(report.best_move().unwrap()).unwrap();
            }
        }
        Score::nearest(largest)
    };
    let mut player = Player::new(Settings::default())?;
    player.set("seed", "1")?;
    assert!(largest_loss(&mut player) <= TOLERANCE);
    player.set("book-margin", "2")?;
    assert!(largest_loss(&mut player) > TOLERANCE);
    player.set("book-margin", "none")?;
    assert!(largest_loss(&mut player) <= TOLERANCE);
    player.set("level", "9")?;
    assert!(largest_loss(&mut player) > TOLERANCE);
    player.set("book-margin", "0")?;
    assert_eq!(largest_loss(&mut player), Score::default());
    Ok(())
}

#[test]
fn the_command_line_leaves_the_margin_to_the_level_unless_it_names_one() {
    let margin = |words| Folder::new().feed(words, &[], "outflank-get book-margin\n").ok().out;
    assert_eq!(margin("gtp"), "= none\n\n");
    assert_eq!(margin("gtp --book-margin 1.5"), "= 1.5\n\n");
}

#[test]
fn nboard_learns_into_the_data_folder() {
    let folder = Folder::new();
    let game = ggf(&BEFORE_PASS.parse().unwrap());
    let ran =
        folder.feed("nboard", &[], format!("set depth 1\nset game {game}\nlearn\nhint 1\n")).ok();
    assert!(ran.out.starts_with("learned\n") && ran.out.contains("\nbook PA "), "{ran:?}");
    assert_eq!(folder.run("book check data/learnt.book").ok().out, "9 positions; all sound\n");
}

/// The book's moves after `position`, as a player with the data folder's learnt games sees them.
fn moves_in_play(folder: &Folder, position: &str) -> Vec<outflank::book::Choice> {
    let mut settings = outflank::Settings::default();
    settings.learnt_book = Some(folder.path("data/learnt.book"));
    let position = position.parse::<outflank::Game>().unwrap().position();
    settings.open_book().unwrap().unwrap().choices(&position).unwrap()
}

#[test]
fn learning_hides_none_of_the_built_in_book_and_counts_a_game_once() {
    let folder = Folder::new();
    let before = moves_in_play(&folder, "f5d6");
    let game = ggf(&"f5d6c3".parse().unwrap());
    folder.feed("nboard", &[], format!("set depth 1\nset game {game}\nlearn\nlearn\n")).ok();
    let after = moves_in_play(&folder, "f5d6");
    assert_eq!(before.len(), after.len());
    for (old, new) in before.iter().zip(&after) {
        assert_eq!((old.played, old.score), (new.played, new.score));
        assert_eq!(new.games, u32::from(new.played.to_string() == "c3"));
    }
    folder.write("data/learnt.book", "damaged");
    assert_eq!(moves_in_play(&folder, "f5d6"), before);
}

#[test]
fn variations_are_added_as_deep_as_the_game_and_count_as_no_games() {
    let pgn = "[Event \"Study\"]\n1. f5 d6 (1... f6 2. e6 (2. c4) f4) 2. c3 d3 *\n";
    let sgf = "(;GM[2]SZ[8];B[fe](;W[df];B[cc];W[dc])(;W[ff](;B[ef];W[fd])(;B[cd])))";
    for study in [pgn, sgf] {
        let folder = Folder::new();
        folder.write("study", study);
        assert_eq!(
            folder.run("book add a.book study --plies 3 --depth 1").ok().out,
            "7 positions\n"
        );
        folder.run("book check a.book").ok();
        let replies = folder.run("book show f5 --book a.book --json").ok().json();
        for (played, games) in [("d6", 1), ("f6", 0)] {
            let reply = replies.iter().find(|reply| reply["move"] == played).unwrap();
            assert!(reply["in_book"] == true && reply["games"] == games, "{reply}");
        }
    }
}

#[test]
fn a_book_without_games_is_written_in_the_current_version() {
    let folder = Folder::new();
    folder.run("book grow a.book --size 2 --depth 1").ok();
    assert!(folder.bytes("a.book").starts_with(b"OFBOOK\0\0\x03\0\0\0"));
    folder.run("book check a.book").ok();
}

#[test]
fn an_exported_book_states_the_depth_of_its_searches() {
    let folder = Folder::new();
    folder.run("book grow a.book --size 30 --depth 3").ok();
    folder.run("book export a.book --out book.dat").ok();
    let bytes = folder.bytes("book.dat");
    // The level is stored in the header, and again in each position.
    assert_eq!((&bytes[18..22], bytes[42 + 39]), (&3i32.to_le_bytes()[..], 3));
}

#[test]
fn a_grown_book_plays_lines_on_until_they_are_proven() {
    let folder = Folder::new();
    folder.run("book grow a.book --size 400 --depth 4").ok();
    folder.run("book check a.book").ok();
    let book = outflank::book::Book::open(folder.path("a.book")).unwrap();
    let mut engine = outflank::Engine::new(&outflank::Options::default().threads(1)).unwrap();
    let mut open = vec![outflank::Position::START];
    let mut seen = Vec::new();
    let mut proofs = 0;
    while let Some(position) = open.pop() {
        for choice in book.choices(&position).unwrap() {
            let next = position.play(choice.played).unwrap().canonical().0;
            if !choice.linked && choice.depth >= position.empties() {
                assert_eq!(choice.score, -engine.solve(&next).score());
                proofs += 1;
            } else if choice.linked && !seen.contains(&next) {
                seen.push(next);
                open.push(next);
            }
        }
    }
    assert!(book.positions() == 400 && proofs > 0);
}

#[test]
fn a_book_grows_only_after_the_position_that_is_given() {
    let folder = Folder::new();
    folder.run("book add a.book f5f4e3 --depth 2").ok();
    folder.run("book grow a.book --size 250 --depth 2 --from f5d6").fails_with("not in the book");
    // This is the same opening on a turned board.
    folder.run("book grow a.book --size 250 --depth 2 --from e6d6").ok();
    assert!(folder.run("book check a.book").ok().out.contains("250 positions"));
    let stays = |moves: &str| {
        let shown = folder.run(&format!("book show {moves} --book a.book --json")).ok().json();
        shown.iter().filter(|it| it["in_book"] == true).count()
    };
    assert!(stays("f5") == 1 && stays("f5f4") > 1);
}

#[test]
fn a_hint_from_the_book_follows_its_best_moves_to_its_edge() -> Result<(), outflank::Error> {
    use outflank::{Engine, Limits, Options, Position, Stop, book};

    let book = book::Book::built_in()?;
    let mut engine = Engine::new(&Options::default())?;
    let start = Position::START.play("f5".parse()?)?;
    let limits = Limits::default().depth(1).lines(3);
    let report = book::search(Some(&book), &mut engine, &start, &limits, &Stop::new(), |_| {});
    assert_eq!(report.lines.len(), 3);
    for line in &report.lines {
        assert!(line.from_book && line.moves.len() > 4, "{line:?}");
        let mut position = start.play(line.moves[0])?;
        for &played in &line.moves[1..] {
            assert_eq!(book.choices(&position)?[0].played, played);
            position = position.play(played)?;
        }
        assert!(book.choices(&position)?.is_empty());
    }
    Ok(())
}

#[test]
fn the_built_in_book_is_not_taken_for_a_file_to_change() {
    let folder = Folder::new();
    for command in ["grow built-in --size 2", "add built-in f5", "merge built-in built-in"] {
        folder.run(&format!("book {command} --depth 1")).fails_with("cannot be changed");
    }
    folder.run("book add ./built-in f5 --depth 1").ok();
}

#[test]
fn merging_adds_up_different_games_once() {
    let folder = Folder::new();
    folder.run("book add a.book f5d6 f5f6 --depth 1").ok();
    folder.run("book add b.book f5f4 --depth 1").ok();
    for _ in 0..2 {
        folder.run("book merge a.book b.book --depth 1").ok();
        assert_eq!(folder.run("book show --book a.book --json").ok().json()[0]["games"], 3);
    }
}

/// Every position that the book's links lead to from the start, once each.
fn linked_positions(book: &Book) -> Vec<Position> {
    let mut positions = vec![Position::START];
    let mut seen = HashSet::new();
    let mut done = 0;
    while let Some(&position) = positions.get(done) {
        for choice in book.choices(&position).unwrap().iter().filter(|choice| choice.linked) {
            let next = position.play(choice.played).unwrap();
            if seen.insert(next.canonical().0) {
                positions.push(next);
            }
        }
        done += 1;
    }
    positions
}

/// Checks that a move is firm just if its best line ends in a proof, and that each proof is
/// right. It returns how many moves are firm, and how many are not.
fn verify_firmness(book: &Book) -> (usize, usize) {
    let mut engine = outflank::Engine::new(&outflank::Options::default().threads(1)).unwrap();
    let mut firm = 0;
    let mut others = 0;
    for position in linked_positions(book) {
        for choice in book.choices(&position).unwrap() {
            let next = position.play(choice.played).unwrap();
            if choice.linked {
                let best = book.choices(&next).unwrap().first().copied();
                assert_eq!(choice.firm, best.is_none_or(|best| best.firm));
            } else if choice.firm {
                assert!(choice.depth >= position.empties());
                assert_eq!(choice.score, -engine.solve(&next).score());
            }
            firm += usize::from(choice.firm);
            others += usize::from(!choice.firm);
        }
    }
    (firm, others)
}
