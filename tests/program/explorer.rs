//! `explore`, and the archive behind it.

use std::collections::HashMap;

use outflank::archive::{Archive, Filter};
use outflank::{Game, Position, Record, Symmetry};
use serde_json::json;

use crate::support::*;

const GAMES: &str = "black,white,date,result,moves
Åke Berg,Bo,2015,40-24,f5d6c3d3c4f4
BERG Ake,Cy Berg,2020-03-04,20-44,c4e3f5e6f6
Bo,Åke Berg,2025,32-32,f5f6e6
Ake Berg,Bo,,,f5d6c7
";

fn with_archive() -> Folder {
    let folder = Folder::new();
    folder.write("games.csv", GAMES);
    folder
}

#[test]
fn the_counts_are_those_of_replaying_every_game_in_every_form() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut games: Vec<_> = (0..300).map(|_| random_game(0, &mut rng)).collect();
    games.extend(
        [format!("{BEFORE_PASS}d6"), BEFORE_PASS.into()].map(|it| it.parse::<Game>().unwrap()),
    );
    let middle = games[0].positions().nth(30).unwrap();
    games.push(Game::new(middle));
    let turned =
        |game: &Game| Record::from(game.clone()).transformed(Symmetry::numbered(rng.u8(..)));
    let archive: Archive = games.iter().map(turned).collect();
    let all = archive.select(&Filter::default()).unwrap();
    let form = |position: &Position| position.canonical().0.bitboards();

    // For each position, its games and their wins; the same for each pair of positions in a row.
    let mut oracle = HashMap::<_, (u32, u32)>::new();
    for game in &games {
        let margin = game.position().margin(Default::default()).map(outflank::Discs::get);
        let positions: Vec<_> = game.positions().collect();
        for (at, position) in positions.iter().enumerate() {
            let won = margin.is_some_and(|margin| position.side().pick(margin, -margin) > 0);
            for next in [None].into_iter().chain(positions.get(at + 1).map(|it| Some(form(it)))) {
                let counts = oracle.entry((form(position), next)).or_default();
                *counts = (counts.0 + 1, counts.1 + u32::from(won));
            }
        }
    }
    for position in games[..6].iter().chain(&games[300..]).flat_map(Game::positions) {
        let asked = position.transformed(Symmetry::numbered(rng.u8(..)));
        let found = all.explore(&asked);
        assert_eq!((found.results.games, found.results.wins), oracle[&(form(&asked), None)]);
        let sequels = oracle.keys().filter(|(own, next)| *own == form(&asked) && next.is_some());
        assert_eq!(found.moves.len(), sequels.count());
        for next in &found.moves {
            let key = (form(&asked), Some(form(&asked.play(next.played).unwrap())));
            assert_eq!((next.results.games, next.results.wins), oracle[&key]);
        }
        for hit in found.games {
            let shown = hit.record().transformed(hit.symmetry).game.positions().nth(hit.ply);
            assert_eq!(shown.unwrap().bitboards(), asked.bitboards());
        }
    }
}

#[test]
fn an_archive_gives_each_game_back_as_it_was_read() {
    let lines = ["f5 {sharp} d6", "f5 {dull} f6", "f5 f4 (f6)", "f5 d6 2. c3"];
    let noted = lines.map(|moves| {
        format!("[Event \"Open\"]\n[BlackElo \"2100\"]\n[Result \"1-0\"]\n1. {moves}\n\n")
    });
    let records: Vec<Record> = [GAMES, &noted.concat(), &format!("{BEFORE_PASS}d6\nf5")]
        .into_iter()
        .flat_map(|text| outflank::read_text(text).map(Result::unwrap))
        .collect();
    let archive: Archive = records.iter().cloned().collect();
    let stored: Vec<_> = (0..).map_while(|index| archive.get(index)).collect();
    assert_eq!((stored.len(), format!("{stored:?}")), (10, format!("{records:?}")));
}

#[test]
fn the_answer_is_in_the_orientation_asked_for_and_joins_transpositions() {
    let folder = with_archive();
    for (position, reply) in [("f5d6c3d3c4", "f4"), ("d3c5f6f5e6", "e3")] {
        let found =
            folder.run(&format!("explore --json --archive games.csv {position}")).ok().json();
        let fields =
            ["opening", "games", "wins", "draws", "losses", "margin"].map(|it| &found[0][it]);
        assert_eq!(json!(fields), json!(["Tiger", 2, 1, 0, 1, 4]));
        let next = &found[0]["moves"][0];
        assert!(
            next["move"] == reply && next["losses"] == 1 && next["score"].is_number(),
            "{next}"
        );
    }
    let start = folder.run("explore --archive games.csv").ok().out;
    assert!(start.contains("\nf5         4       1      1       1    -2.7"), "{start}");
}

#[test]
fn filters_narrow_the_games_and_an_ambiguous_name_lists_its_candidates() {
    let folder = with_archive();
    let games = |more: &[&str]| {
        folder.run_with("explore --archive games.csv --json", more).ok().json()[0]["games"].clone()
    };
    assert_eq!(games(&["--player", "berg åke"]), 4);
    assert_eq!(games(&["--player", "AKE", "--color", "white"]), 1);
    assert_eq!(["2016-2025", "2020", "-2019"].map(|years| games(&["--years", years])), [2, 1, 1]);
    assert_eq!(
        ["2016〜2025", "２０１６～２０２５", "2020年"].map(|it| games(&["--years", it])),
        [2, 2, 1]
    );
    let refused = |more: &str, cause| {
        folder.run(&format!("explore --archive games.csv {more}")).fails_with(cause)
    };
    refused("--player berg", "any of: Åke Berg (4); Cy Berg (1)");
    refused("--player Dee", "no player");
    refused("--player Breg", "the nearest names are: Åke Berg (4); Cy Berg (1)");
    refused("--years 2025-2015", "the earlier one first");
    refused("--color black", "--player");
    folder.run("explore f5f5 --archive games.csv").fails_with("the position: move 2");
    refused("f5f5", "the position: move 2");
    folder.run("explore --archive none.pgn").fails_with("none.pgn");
}

#[test]
fn a_repertoire_shows_where_it_leaves_the_best_line() {
    let ran = with_archive().run("explore --archive games.csv --player ake --min-games 1").ok();
    let line = |part| {
        ran.out.lines().find(|line| line.contains(part)).unwrap_or_else(|| panic!("{ran:?}"))
    };
    assert!(
        line("3. c7").contains("c7 gives up") && !line("3. c3").contains("gives up"),
        "{ran:?}"
    );
    assert!(line("with White").starts_with("Åke Berg") && line("1. f5 f6").contains("Diagonal"));
}

#[test]
fn the_games_are_listed_or_written_and_an_input_is_never_replaced() {
    let folder = with_archive();
    let listed = folder.run("explore f5d6 --archive games.csv --list --json").ok().json();
    let indices: Vec<_> =
        listed[0]["list"].as_array().unwrap().iter().map(|it| &it["index"]).collect();
    assert_eq!(indices, [2, 1, 4]);
    folder.run("explore f5f6 --archive games.csv --to pgn --out one.pgn").ok();
    assert_eq!(folder.run("convert one.pgn --to transcript").out, "f5f6e6\n");
    folder
        .run("explore --archive games.csv --to csv --out games.csv")
        .fails_with("the file exists");
}

#[test]
fn each_line_of_standard_input_gets_its_answer() {
    let ran = with_archive().feed("explore - --archive games.csv --json", &[], "f5\nf5f5\n\n");
    let rows = ran.json();
    assert!(ran.code == Some(1) && rows[1]["error"].is_string(), "{ran:?}");
    assert_eq!([&rows[0]["side"], &rows[2]["side"]], ["white", "black"]);

    let input = format!("f5f5\nf5{}d6\n", " ".repeat(100_000));
    let table = with_archive().feed("explore - --archive games.csv", &[], input).out;
    let answers: Vec<_> = table.lines().collect();
    assert!(answers.len() == 2 && answers[0].starts_with("error: line 1: move 2"), "{table}");
    assert!(answers[1].starts_with("error: line 2: the line is longer"), "{table}");
}

#[test]
fn a_game_from_a_set_up_board_names_it_in_lists_and_reviews() {
    let folder = with_archive();
    folder.write("set-up.txt", format!("{A} h1\n"));
    let listed = folder.run_with("explore --archive set-up.txt --json --list --depth 1", &[A]).ok();
    assert_eq!(listed.json()[0]["list"][0]["start"], A);
    let reviews = folder.run("review set-up.txt f5d6 --json --depth 1").ok().json();
    assert_eq!([&reviews[0]["start"], &reviews[1]["start"]], [&json!(A), &json!(null)]);
}

#[test]
fn games_are_written_for_one_position_only() {
    with_archive().run("explore - --archive games.csv --to pgn").fails_with("one position");
}

#[test]
fn the_results_beside_a_players_name_are_that_players() {
    let folder = Folder::new();
    let games = "Ada,Bo,40-24,f5d6\nBo,Ada,20-44,f5f6\nBo,Ada,30-34,f5f4\nAda,Bo,30-34,f5d6c3\n";
    folder.write("games.csv", format!("black,white,result,moves\n{games}"));
    let explore =
        |more: &str| folder.run(&format!("explore --archive games.csv --player ada {more}"));
    let found = explore("--json").ok().json().remove(0);
    let own = json!({ "games": 4, "wins": 3, "draws": 0, "losses": 1, "margin": 10 });
    assert_eq!([&found["player_results"], &found["moves"][0]["player_results"]], [&own, &own]);
    assert_eq!([&found["wins"], &found["losses"]], [1, 3], "these stay the mover's");

    let table = explore("--color white").ok().out;
    assert!(table.contains("Ada won 2, drew 0 and lost 0."), "{table}");
    assert!(table.contains("\nf5         2       2      0       0   +14.0"), "{table}");
}

#[test]
fn a_game_counts_once_in_any_edition_and_other_games_with_its_moves_stay_apart() {
    let folder = Folder::new();
    let game = |black: &str, event: &str, date: &str, moves: &str| {
        let fields = json!({ "black": black, "white": "Bo", "event": event, "date": date, "result": 4, "moves": moves });
        format!("{fields}\n")
    };
    let name = "Featherstone Alexandra";
    let event = "Championship of the Northern Isles";
    folder.write("first.json", game(name, event, "2022-03-04", "f5d6c3"));
    folder.run("convert first.json --to wthor --out WTH_2022.wtb").ok();
    let repeats = [
        game(name, event, "2022-03-04", "f5d6c3"),
        game("Featherstone Alexan", "Championship of the North - 2022", "2022", "c4e3f6"),
    ];
    let others = [
        game("Cy", event, "2022-03-04", "f5d6c3"),
        game(name, "Open", "2022-03-04", "f5d6c3"),
        game(name, event, "2023", "f5d6c3"),
        game(name, event, "2022-03-05", "f5d6c3"),
    ];
    folder.write("more.json", repeats.concat() + &others.concat());

    let found = folder.run("explore --json --archive WTH_2022.wtb more.json").ok();
    assert!(found.json()[0]["games"] == 5 && found.err.contains("left out: 2"), "{found:?}");
    let convert =
        |more: &str| folder.run(&format!("convert WTH_2022.wtb more.json --to json {more}"));
    assert_eq!([convert(""), convert("--unique")].map(|ran| ran.ok().json().len()), [7, 5]);

    let own = |archive: &str| {
        let command = format!("explore --json --archive {archive} --player");
        folder.run_with(&command, &["Alexandra Featherstone"]).ok().json()[0]["games"].clone()
    };
    assert_eq!([own("WTH_2022.wtb"), own("WTH_2022.wtb more.json")], [1, 4]);
}
