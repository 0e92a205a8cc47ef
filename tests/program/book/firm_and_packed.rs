//! Firm values, and the files that keep them.

use super::*;

#[test]
fn a_value_is_firm_if_its_best_line_ends_in_a_proof() {
    let folder = Folder::new();
    folder.run("book grow a.book --size 400 --depth 4").ok();
    let (firm, others) = verify_firmness(&Book::open(folder.path("a.book")).unwrap());
    assert!(firm > 0 && others > 0);
}

#[test]
fn firm_and_drawn_values_are_shown_and_an_import_has_no_proofs() {
    let folder = Folder::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut engine = outflank::Engine::new(&outflank::Options::default().threads(1)).unwrap();
    for (is_drawn, word) in [(true, "drawn"), (false, "firm")] {
        let game = std::iter::repeat_with(|| random_game(6, &mut rng))
            .find(|game| (engine.solve(&game.position()).score().discs() == 0.0) == is_drawn)
            .unwrap()
            .transcript();
        folder.run(&format!("book add a.book {game} --plies 99 --depth 4")).ok();
        assert!(folder.run(&format!("book show {game} --book a.book")).ok().out.contains(word));
        folder.run("book export a.book --out book.dat --force").ok();
        folder.run("book import book.dat --out b.book --force").ok();
        for (book, is_firm) in [("a.book", true), ("b.book", false)] {
            let shown = folder.run(&format!("book show {game} --book {book} --json")).ok().json();
            assert_eq!(shown[0]["firm"], is_firm);
        }
    }
}

#[test]
fn a_packed_book_has_the_same_moves_in_a_quarter_of_the_bytes() {
    let folder = with_pass();
    folder.run("book grow a.book --size 400 --depth 4").ok();
    // No move of the book leads to this position.
    folder.run_with("book add a.book --depth 1 --", &[A]).ok();
    assert_eq!(folder.run("book pack a.book --out b.book").ok().out, "401 positions\n");
    folder.run("book pack a.book --out b.book").fails_with("the file exists");
    assert_eq!(folder.run("book check b.book").ok().out, "401 positions; all sound\n");
    let packed = folder.bytes("b.book");
    assert!(packed.len() < 401 * 10 + 100);

    let [plain, small] = ["a.book", "b.book"].map(|name| Book::open(folder.path(name)).unwrap());
    for position in linked_positions(&plain).into_iter().chain([A.parse().unwrap()]) {
        let mut expected = plain.choices(&position).unwrap();
        expected.iter_mut().for_each(|choice| choice.games = 0);
        assert_eq!(small.choices(&position).unwrap(), expected);
    }
    assert_eq!(folder.run("book grow b.book --size 402 --depth 1").ok().out, "402 positions\n");

    folder.write("bad.book", &packed[..packed.len() - 1]);
    folder.run("book show --book bad.book").fails_with("cut short");
    folder.write("bad.book", [&packed[..99], &[!packed[99]], &packed[100..]].concat());
    folder.run("book show --book bad.book").fails_with("checksum");
}

#[test]
fn stored_books_of_every_version_keep_their_moves_when_they_are_saved_again() {
    for name in ["v1.book", "v2.book", "v3.book", "v1-packed.book"] {
        let folder = Folder::new();
        let stored = format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"));
        folder.run_with("book merge new.book", &[&stored]).ok();
        let old = Book::open(&stored).unwrap();
        let new = Book::open(folder.path("new.book")).unwrap();
        assert_eq!(linked_positions(&old).len() as u64, new.positions(), "{name}");
        for position in linked_positions(&old) {
            assert_eq!(old.choices(&position).unwrap(), new.choices(&position).unwrap(), "{name}");
        }
        let knows_proofs = matches!(name, "v3.book" | "v1-packed.book");
        assert_eq!(verify_firmness(&old).0 > 0, knows_proofs, "{name}");
    }
}
