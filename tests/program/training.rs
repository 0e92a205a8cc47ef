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
        "selfplay --weights 0.w --games 4000 --depth 1 --exact 8 --shard 1/2 --out a.games",
        "selfplay --weights 0.w --games 4000 --depth 1 --exact 8 --shard 2/2 --out b.games",
        "selfplay --weights 0.w --games 200 --depth 1 --exact 4 --seed 9 --out raw.games",
        "label raw.games --weights 0.w --exact 10 --out test.games",
        "fit a.games b.games --weights 0.w --fresh --lambda 1 --epochs 4 --out 1.model",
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
    let (folder, play) = (Folder::new(), "train selfplay --games 300 --depth 1 --exact 4");
    folder.run(&format!("{play} --threads 1 --out a.games")).ok();
    let whole = folder.bytes("a.games");
    folder.write("b.games", &whole[..whole.len() / 2]);
    folder.run(&format!("{play} --seed 2 --out b.games")).fails_with("other settings");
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
fn a_full_decay_makes_a_fit_forget() {
    let folder = Folder::new();
    folder.run("train selfplay --games 200 --depth 1 --exact 10 --out test.games").ok();
    let [kept, forgotten] = ["0", "1"].map(|decay| {
        let fit = format!("train fit test.games --epochs 40 --rate 0.05 --decay {decay}");
        folder.run(&format!("{fit} --out {decay}.model")).ok();
        folder.run(&format!("train quantise {decay}.model --out {decay}.w")).ok();
        error(&folder, &format!("{decay}.w"))
    });
    assert!(forgotten > kept, "{forgotten} against {kept}");
}

#[test]
fn a_generation_can_start_from_the_built_in_weights_alone() {
    let folder = Folder::new();
    for step in [
        "selfplay --games 100 --depth 1 --exact 10 --out test.games",
        "fit test.games --epochs 0 --out same.model",
        "quantise same.model --out same.w",
    ] {
        folder.run(&format!("train {step}")).ok();
    }
    let built_in = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/weights.bin");
    std::fs::copy(built_in, folder.path("built-in.w")).unwrap();
    assert!((error(&folder, "same.w") - error(&folder, "built-in.w")).abs() < 0.02);
}

#[test]
fn damaged_weights_are_refused_with_the_cause() {
    let folder = Folder::new();
    folder.run("train init --out 0.w").ok();
    let good = folder.bytes("0.w");
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (changed(0), "not an Outflank weights file"),
        (changed(8), "version 3"),
        (changed(9999), "checksum"),
        (good[..9999].to_vec(), "cut short"),
    ] {
        folder.write("bad.w", bytes);
        folder.run("--weights bad.w").fails_with(cause);
    }
}
