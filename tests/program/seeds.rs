//! A seed means the same in every release: a resumed match depends on it for its openings.

use crate::support::*;

#[test]
fn a_seed_orders_the_openings_as_it_did_in_0_1_0() {
    let (folder, engine) = (Folder::new(), format!("\"{PROGRAM}\" --depth 1 --threads 1 --hash 1"));
    folder.write("openings", "f5d6\nf5f6\nf5f4\nd3c3\nd3c5\nd3e3\nc4c3\nc4e3\n");
    let options = "match --games 16 --seed 7 --openings openings --time 900 --out games.ggf";
    folder.run_with(options, &["--engine", &engine, "--engine", &engine]).ok();
    let games = folder.run("convert games.ggf --to transcript").ok().out;
    let order: Vec<_> = games.lines().step_by(2).map(|game| &game[..4]).collect();
    assert_eq!(order.join(" "), "d3e3 c4c3 d3c5 f5d6 d3c3 f5f4 c4e3 f5f6");
}

#[test]
fn each_kind_of_draw_is_that_of_0_1_0() {
    let mut rng = fastrand::Rng::with_seed(7);
    let draws = (rng.u64(..), rng.usize(..1000), rng.u32(..60), rng.f64(), rng.f32(), rng.bool());
    assert_eq!(
        format!("{draws:?} {:?}", rng.choice(0..3000)),
        "(14266376187910451857, 222, 24, 0.48112690533948305, 0.11648059, false) Some(2374)"
    );
}
