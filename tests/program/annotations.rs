//! Comments, variations, tags, ratings and move times, kept where a format can hold them.

use crate::support::*;

const STUDY: &str = "[Event \"Cup\"]\n[Date \"2025.03.04\"]\n[Black \"Ann\"]\n[White \"Bo\"]\n\
    [Result \"*\"]\n[BlackElo \"1500\"]\n[Round \"2\"]\n\n\
    {Notes}\n1. f5 {[%emt 0:00:02.5]} 1... d6 $1 (1... f6 {diagonal}) 2. c3 {[%eval -1] Tiger} *\n\n";

fn convert(text: &str, format: &str) -> Ran {
    Folder::new().feed("convert - --to", &[format], text).ok()
}

#[test]
fn a_study_is_written_in_each_formats_own_terms() {
    let sgf = convert(STUDY, "sgf");
    let expected = "(;GM[2]FF[4]CA[UTF-8]SZ[8]EV[Cup]DT[2025-03-04]PB[Ann]PW[Bo]BR[1500]RO[2]\
        AB[ed][de]AW[dd][ee]PL[B]C[Notes]\n;B[fe]C[[%emt 0:00:02.5\\]]\n\
        (;W[df]TE[1];B[cc]V[-1]C[Tiger])\n(;W[ff]C[diagonal]))\n";
    assert_eq!((sgf.out.as_str(), sgf.err.as_str()), (expected, ""));
    assert_eq!(convert(&sgf.out, "pgn").out, STUDY);
    assert_eq!(convert(&convert(STUDY, "json").out, "pgn").out, STUDY);
    let ggf = convert(STUDY, "ggf");
    assert!(ggf.out.contains("RB[1500]") && ggf.out.contains("B[F5//2.5]W[D6]B[C3/-1]"));
    let lost: Vec<_> =
        ggf.err.lines().map(|line| &line["warn: this format cannot hold ".len()..]).collect();
    assert_eq!(
        lost,
        ["comments", "some annotation glyphs", "some tags", "variations"]
            .map(|it| format!("{it} (1 game)"))
    );
}

#[test]
fn a_bad_variation_is_cut_short_with_a_warning() {
    for text in [
        "1. f5 d6 (1... f6 2. a1 (2. e6) b1) 2. c3 *",
        "(;GM[2];B[fe](;W[df];B[cc])(;W[ff];B[aa];W[ba]))",
    ] {
        let ran = convert(text, "pgn");
        assert!(ran.out.contains("1. f5 d6 (1... f6) 2. c3 *"), "{ran:?}");
        assert!(ran.err.contains("game 1: a variation is cut short at move 3 (a1)"), "{ran:?}");
    }
}

#[test]
fn play_saves_over_an_annotated_game_and_keeps_its_notes() {
    let folder = Folder::new();
    folder.write("n.pgn", STUDY);
    folder.run("play n.pgn --save n.pgn").ok();
    let terms = "[OF \"outflank-play 1; ch; 3; none; 1; false; 3\"]";
    assert_eq!(folder.text("n.pgn"), STUDY.replacen("\n\n", &format!("\n{terms}\n\n"), 1));
    folder.feed("play n.pgn --save n.pgn --two-players", &[], "undo\nc5\n").ok();
    assert!(
        folder.text("n.pgn").contains("(1... f6 {diagonal}) 2. c5 (2. c3 {[%eval -1] Tiger}) *")
    );
    folder.feed("play n.pgn --save n.pgn --two-players", &[], "undo\n".repeat(3)).ok();
    assert!(
        ["{Notes}", "{diagonal}", "Tiger}"].iter().all(|note| folder.text("n.pgn").contains(note))
    );
}

#[test]
fn loadsgf_counts_moves_as_the_file_does() {
    let folder = Folder::new();
    let game = format!("{BEFORE_PASS}b4b2");
    let mut client = folder.talk("gtp");
    // SGF leaves out the pass before b4, and GGF writes it.
    for (format, number_of_b2) in [("sgf", 10), ("ggf", 11)] {
        folder.run(&format!("convert {game} --to {format} --out g.{format}")).ok();
        assert_eq!(client.ask(&format!("loadsgf g.{format} {number_of_b2}")), "=");
        assert_eq!(client.ask("outflank-save at.txt"), "=");
        assert_eq!(folder.text("at.txt").trim(), format!("{BEFORE_PASS}b4"), "{format}");
    }
}
