//! The training recipe in miniature.

use crate::support::*;

/// The mean error against exact scores, over all phases.
fn error(folder: &Folder, weights: &str) -> f64 {
    let table = folder.run(&format!("train report test.games --all --weights {weights}")).ok().out;
    table.lines().last().unwrap().split_whitespace().nth(2).unwrap().parse().unwrap()
}

#[test]
fn training_from_nothing_learns() {
    let folder = Folder::new();
    let steps = [
        "init --out 0.w",
        "selfplay --seed 1 --weights 0.w --games 4000 --depth 1 --exact 8 --shard 1/2 --out a.games",
        "selfplay --seed 1 --weights 0.w --games 4000 --depth 1 --exact 8 --shard 2/2 --out b.games",
        "selfplay --weights 0.w --games 200 --depth 1 --exact 4 --seed 9 --out raw.games",
        "label raw.games --weights 0.w --exact 10 --out test.games",
        "fit a.games b.games --weights 0.w --width 32 --lambda 1 --epochs 4 --out 1.model",
        "quantise 1.model --weights 0.w --out 1.w",
        "probcut a.games --weights 1.w --positions 60 --depth 5 --exact 13 --out 2.w",
        "ordering a.games --weights 2.w --paths 8000 --empties 12 --out 3.w",
    ];
    steps.iter().for_each(|step| drop(folder.run(&format!("train {step}")).ok()));
    let (before, after) = (error(&folder, "0.w"), error(&folder, "3.w"));
    assert!(after < before / 2.0, "{before} became {after}");

    folder.write("endgames", folder.run("train positions --empties 12 --count 150").ok().out);
    let solve = |weights: &str| {
        folder.run(&format!("solve endgames --json --weights {weights}")).ok().json()
    };
    let nodes = |rows: &[serde_json::Value]| {
        rows.iter().map(|row| row["nodes"].as_u64().unwrap()).sum::<u64>()
    };
    let (plain, ordered) = (solve("2.w"), solve("3.w"));
    assert!(plain.iter().zip(&ordered).all(|(a, b)| a["score"] == b["score"]));
    assert!(nodes(&ordered) < nodes(&plain), "{} became {}", nodes(&plain), nodes(&ordered));
}

#[test]
fn steps_repeat_on_any_threads_and_resume_after_a_kill() {
    let (folder, play) = (Folder::new(), "train selfplay --seed 1 --games 300 --depth 1 --exact 4");
    folder.run(&format!("{play} --threads 1 --out a.games")).ok();
    let whole = folder.bytes("a.games");
    folder.write("b.games", &whole[..whole.len() / 2]);
    folder
        .run(&format!("{} --out b.games", play.replace("seed 1", "seed 2")))
        .fails_with("other settings");
    folder.run(&format!("{play} --threads 3 --out b.games")).ok();
    assert!(folder.bytes("b.games") == whole);
    for threads in [1, 3] {
        folder
            .run(&format!("train fit a.games --epochs 1 --threads {threads} --out {threads}.model"))
            .ok();
    }
    assert!(folder.bytes("1.model") == folder.bytes("3.model"));
}

#[test]
fn a_new_network_gets_all_its_sets_however_short_the_fit() {
    let folder = Folder::new();
    folder.run("train selfplay --seed 1 --games 50 --depth 1 --exact 4 --out a.games").ok();
    for epochs in [0, 1, 5] {
        folder
            .run(&format!("train fit a.games --sets 2 --epochs {epochs} --force --out a.model"))
            .ok();
        folder.run("train quantise a.model --force --out a.w").ok();
        // The width and the sets follow the file's header and that of its first block.
        assert_eq!(folder.bytes("a.w")[20..28], [32, 0, 0, 0, 2, 0, 0, 0], "{epochs} epochs");
    }
}

#[test]
fn a_full_decay_makes_a_fit_forget() {
    let folder = Folder::new();
    folder.run("train selfplay --seed 1 --games 200 --depth 1 --exact 10 --out test.games").ok();
    let [kept, forgotten] = ["0", "1"].map(|decay| {
        let fit = "train fit test.games --width 32 --sets 1 --epochs 20 --rate 0.05";
        folder.run(&format!("{fit} --decay {decay} --out {decay}.model")).ok();
        folder.run(&format!("train quantise {decay}.model --out {decay}.w")).ok();
        error(&folder, &format!("{decay}.w"))
    });
    assert!(forgotten > kept, "{forgotten} against {kept}");
}

#[test]
fn a_generation_can_start_from_the_built_in_weights_alone() {
    let folder = Folder::new();
    for step in [
        "selfplay --seed 1 --games 100 --depth 1 --exact 10 --out test.games",
        "fit test.games --epochs 0 --out same.model",
        "quantise same.model --out same.w",
    ] {
        folder.run(&format!("train {step}")).ok();
    }
    folder.write("built-in.w", outflank_built_in_weights::BYTES);
    assert!((error(&folder, "same.w") - error(&folder, "built-in.w")).abs() < 0.02);
}

#[test]
fn a_network_of_other_dimensions_learns_and_plays_alike_on_every_kernel() {
    let folder = Folder::new();
    folder.run("train selfplay --seed 1 --games 500 --depth 1 --exact 10 --out test.games").ok();
    folder.run("train init --out 0.w").ok();
    folder.run("train fit test.games --width 96 --sets 1 --epochs 3 --out wide.model").ok();
    folder.run("train quantise wide.model --out wide.w").ok();
    assert!(error(&folder, "wide.w") < error(&folder, "0.w") / 2.0);
    let search = |kernel| {
        let line = format!("analyze f5d6 --depth 5 --json --weights wide.w --kernel {kernel}");
        let row = &folder.run(&line).ok().json()[0];
        (row["score"].clone(), row["nodes"].clone())
    };
    assert_eq!(search("scalar"), search("auto"));
    folder.run("train fit test.games --width 48 --out odd.model").fails_with("multiple of 32");
}

#[test]
fn no_step_replaces_a_file_of_another_kind_or_another_fit() {
    let folder = Folder::new();
    folder.run("train selfplay --seed 1 --games 50 --depth 1 --exact 4 --out a.games").ok();
    folder.run("train fit a.games --epochs 0.1 --sets 1 --out a.model").ok();
    let (games, model) = (folder.bytes("a.games"), folder.bytes("a.model"));
    for step in ["init", "fit a.games", "quantise a.model", "probcut a.games", "ordering a.games"] {
        folder.run(&format!("train {step} --out a.games")).fails_with("the file exists");
    }
    folder.run("train selfplay --seed 1 --games 50 --out a.model").fails_with("the file exists");
    folder.run("train fit a.games --epochs 0.2 --out a.model").fails_with("other settings");
    assert!(folder.bytes("a.games") == games && folder.bytes("a.model") == model);
    folder.run("train init --force --out a.games").ok();
    assert!(folder.bytes("a.games").starts_with(b"OFWEIGHT"));
    folder.run("train selfplay --seed 1 --games 50 --depth 1 --exact 4 --force --out a.games").ok();
    assert!(folder.bytes("a.games") == games);
}

const RUN: &str = "train run run --seed 1 --threads 1 --games 1500 --depth 1 --exact 8 --lambda 1 --sets 1 \
    --width 32 --epochs 2 --positions 0 --paths 0 --match-games 400 --match-nodes 1";

#[test]
fn a_run_keeps_the_weights_that_win_and_resumes_where_it_was() {
    let folder = Folder::new();
    folder.run("train init --out 0.w").ok();
    let first = folder.run(&format!("{RUN} --weights 0.w --generations 1")).ok().out;
    assert!(first.ends_with("yes\n") && first.contains(" to +"), "{first}");
    assert!(folder.bytes("run/best.weights") == folder.bytes("run/1.weights"));

    // A network that is fitted at a rate of zero knows nothing, and has to lose.
    let hopeless = RUN.replace("--sets 1", "--sets 2 --rate 0");
    let second = folder.run(&format!("{hopeless} --generations 2")).ok().out;
    assert!(second.starts_with(&first) && second.ends_with("no\n"), "{second}");
    assert!(folder.bytes("run/best.weights") == folder.bytes("run/1.weights"));

    // As if killed before the second generation was noted.
    let history = folder.bytes("run/history");
    folder.write("run/history", &history[..history.len() - 5]);
    assert_eq!(folder.run(&format!("{hopeless} --generations 2")).ok().out, second);
}

#[test]
fn a_new_run_replaces_no_weights_that_its_folder_holds() {
    let folder = Folder::new();
    for name in ["best.weights", "2.weights", "1.model"] {
        std::fs::create_dir(folder.path(&format!("with-{name}"))).unwrap();
        let file = format!("with-{name}/{name}");
        folder.write(&file, "mine");
        folder.run(&format!("train run with-{name} --generations 0")).fails_with("the file exists");
        assert_eq!(folder.text(&file), "mine");
    }
}

#[test]
fn a_helper_adds_games_to_a_run_until_it_ends() {
    let folder = Folder::new();
    folder.run(&format!("{RUN} --generations 0")).ok();
    let helper = folder.talk(&format!("{RUN} --generations 1 --helper 7"));
    wait_for(|| std::fs::metadata(folder.path("run/1-7.games")).is_ok_and(|file| file.len() > 999));
    let table = folder.run(&format!("{} --generations 1", RUN.replace("1500", "50"))).ok().out;
    let games = table.lines().last().unwrap().split_whitespace().nth(1).unwrap();
    assert!(games.parse::<u64>().unwrap() > 50, "{table}");
    helper.close();
}

#[test]
fn unseeded_games_differ_and_a_file_that_is_given_twice_counts_once() {
    let folder = Folder::new();
    let play = "train selfplay --depth 1 --exact 4";
    let report = |files| folder.run(&format!("train report --all {files}")).ok().out;
    folder.run(&format!("{play} --games 50 --out a.games")).ok();
    folder.run(&format!("{play} --games 50 --out b.games")).ok();
    assert_ne!(report("a.games"), report("b.games"));

    // The same command carries the file on, with the seed that it was begun with.
    folder.write("copy.games", folder.bytes("a.games"));
    folder.run(&format!("{play} --games 100 --out a.games")).ok();
    assert!(folder.bytes("a.games").starts_with(&folder.bytes("copy.games")));
    assert_ne!(report("a.games"), report("copy.games"));
    assert_eq!(report("a.games a.games copy.games"), report("a.games"));
}

#[test]
fn the_tuning_is_listed_and_changes_the_search() {
    let folder = Folder::new();
    let listed = folder.run("train tuning --tuning bold_cut=70").ok().out;
    assert!(listed.lines().any(|line| line.split_whitespace().take(2).eq(["bold_cut", "70"])));
    let depth = |cut| {
        let line = format!("analyze f5d6c3d3c4 --nodes 50000 --threads 1 --json --tuning {cut}");
        folder.run(&line).ok().json()[0]["depth"].as_u64().unwrap()
    };
    assert!(depth("bold_cut=8") > depth("bold_cut=80"));
    folder.run("--tuning bold=1").fails_with("`bold` is not tunable");
    folder.run("--tuning bold_cut=1").fails_with("from 8 to 80");
}

#[test]
fn risk_counts_only_at_full_strength_on_a_clock() {
    let folder = Folder::new();
    let weighs_risk = |limits: &str| {
        let request = format!(r#"{{"action":"move","position":"f5f4e3d6g4h4g5g6",{limits}}}"#);
        let [plain, wary] = [0, 64].map(|aversion| {
            let line = format!("--no-book --threads 1 --tuning risk_aversion={aversion}");
            let answer = &folder.feed(&line, &[], format!("{request}\n")).ok().json()[0];
            (answer["score"].as_f64().unwrap(), answer["pv"].clone())
        });
        plain != wary
    };
    assert!(weighs_risk(r#""nodes":50000,"clock":80000"#));
    assert!(!weighs_risk(r#""nodes":50000"#));
    assert!(!weighs_risk(r#""depth":8,"clock":80000"#));
}

#[test]
fn damaged_weights_are_refused_with_the_cause() {
    let folder = Folder::new();
    folder.run("train init --out 0.w").ok();
    let good = folder.bytes("0.w");
    let changed = |at: usize| [&good[..at], &[good[at] ^ 4], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (changed(0), "not an Outflank weights file"),
        (changed(8), "version 7"),
        (changed(9999), "checksum"),
        (good[..9999].to_vec(), "cut short"),
    ] {
        folder.write("bad.w", bytes);
        folder.run("--weights bad.w").fails_with(cause);
    }
}

#[test]
fn weights_are_fitted_to_the_games_of_a_pgn_file() {
    let folder = Folder::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let games: String = (0..400).map(|_| random_game(0, &mut rng).transcript() + "\n").collect();
    folder.feed("convert - --to pgn --out own.pgn", &[], games).ok();
    folder.run("train fit own.pgn --out own.model").fails_with("`train label` makes one");
    for step in [
        "init --out 0.w",
        "label own.pgn --depth 1 --exact 8 --out test.games",
        "fit test.games --width 32 --sets 1 --epochs 4 --out own.model",
        "quantise own.model --out own.w",
    ] {
        folder.run(&format!("train {step}")).ok();
    }
    assert!(error(&folder, "own.w") < error(&folder, "0.w") / 2.0);
    let moves = |file| folder.run(&format!("convert {file} --to transcript")).ok().out;
    assert!(moves("test.games") == moves("own.pgn"));
}

#[test]
fn by_default_each_move_of_another_format_gets_our_own_score() {
    let folder = Folder::new();
    folder.write("own.pgn", "[Black \"Ada\"]\n\n1. f5 {[%eval 50]} d6 *\n");
    let line = "train label own.pgn - --out own.games";
    let warnings = folder.feed(line, &[], format!("{BEFORE_PASS}b4")).ok().err;
    assert!(warnings.contains("evaluations; names and dates"), "{warnings}");
    let games = folder.run("convert own.games --to json").ok().json();
    let scores = |game: usize| -> Vec<f64> {
        let notes = games[game]["annotations"].as_array().unwrap();
        notes.iter().map(|note| note["evaluation"].as_f64().unwrap()).collect()
    };
    assert_eq!([scores(0).len(), scores(1).len()], [2, 9]);
    assert!(scores(0)[0].abs() < 5.0);

    folder.feed("train label - --from indices --out numbers.games", &[], "[37, 43]").ok();
    assert_eq!(folder.run("convert numbers.games --to transcript").ok().out, "f5d6\n");
}

#[test]
fn a_game_that_cannot_be_stored_is_named_and_the_others_are_labelled() {
    let folder = Folder::new();
    folder.write("own.txt", format!("f5d6\n{A} h1\nf5a1\nd3c3\n"));
    folder
        .run("train label own.txt --out own.games")
        .fails_with("own.txt: game 2: it starts from a set-up position")
        .fails_with("a1 flips nothing")
        .fails_with("left out (2); the others are in own.games");
    assert_eq!(folder.run("convert own.games --to transcript").ok().out, "f5d6\nd3c3\n");
    folder.feed("train label - --out none.games", &[], A).fails_with("holds no games");
    assert!(!folder.path("none.games").exists());
    folder.run("train label . --out new.games").fails_with("among the inputs");
    folder.run("train label own.txt --force --out own.txt").fails_with("among the inputs");
}

#[test]
fn self_play_is_labelled_alike_from_any_source_and_labelling_resumes() {
    let folder = Folder::new();
    folder.run("train selfplay --seed 1 --games 100 --depth 1 --exact 4 --out a.games").ok();
    folder.run("train label a.games a.games --exact 6 --out b.games").ok();
    let whole = folder.bytes("b.games");
    folder.write("c.games", &whole[..whole.len() - 9]);
    folder.feed("train label - --exact 6 --out c.games", &[], folder.bytes("a.games")).ok();
    assert!(folder.bytes("c.games") == whole);
}
