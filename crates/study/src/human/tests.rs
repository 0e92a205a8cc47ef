use outflank_core::binary::BlockLead;
use outflank_core::engine::Options;
use outflank_core::rules::{Game, Symmetry};

use super::*;

fn engine() -> Engine {
    Engine::new(&Options::default().threads(1).hash_mb(4)).unwrap()
}

fn position(moves: &str) -> Position {
    moves.parse::<Game>().unwrap().position()
}

#[test]
fn the_built_in_model_is_small_and_is_written_as_it_was_read() {
    let bytes = include_bytes!("../../assets/human.bin");
    assert!(bytes.len() < 1_000_000);
    let [first, again] = [bytes.to_vec(), HumanModel::built_in().unwrap().to_bytes()]
        .map(|bytes| HumanModel::from_bytes(&bytes).unwrap());
    let late = position("f5d6c4d3c2b3b4b5c5");
    let chances = |model: &HumanModel| model.chances(&mut engine(), &late, 50, &Stop::new());
    for (one, other) in chances(&first).into_iter().zip(chances(&again)) {
        assert!(one.0 == other.0 && (one.1 - other.1).abs() < 1e-4);
    }
}

#[test]
fn in_the_tiger_a_club_player_seldom_plays_b5_or_b3() {
    let model = HumanModel::built_in().unwrap();
    let chances = model.chances(&mut engine(), &position("f5d6c3d3c4"), 50, &Stop::new());
    let is_rare = |played: Move| ["b5", "b3"].contains(&played.to_string().as_str());
    let rare: f64 = chances.iter().filter(|it| is_rare(it.0)).map(|it| it.1).sum();
    assert!((0.02..0.12).contains(&rare), "{chances:?}");
}

#[test]
fn the_instinct_and_the_counts_are_the_same_in_every_symmetry() {
    let model = HumanModel::built_in().unwrap();
    let mut engine = engine();
    let mut rng = fastrand::Rng::with_seed(1);
    for empties in [59, 57, 55, 45, 30, 12] {
        let board = Board::START.random_walk(empties, &mut rng);
        let mut habits = |symmetry: Symmetry| {
            let values: Vec<_> =
                board.legal_moves().map(|played| (symmetry.play(played), Score::ZERO)).collect();
            let evaluate = |board| engine.evaluate(&Position { board, ..Position::START });
            let candidates = model.candidates(symmetry.board(board), &values, evaluate);
            candidates.iter().map(|candidate| candidate.habit).collect::<Vec<_>>()
        };
        let plain = habits(Symmetry::numbered(0));
        assert!((plain.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        for turned in Symmetry::all().map(&mut habits) {
            assert!(turned.iter().zip(&plain).all(|(a, b)| (a - b).abs() < 1e-5), "{empties}");
        }
    }
}

#[test]
fn a_stronger_player_is_expected_to_give_up_less_in_every_stage() {
    let model = HumanModel::built_in().unwrap();
    let candidates = [0.0, 2.0, 6.0, 20.0].map(|loss| Candidate { habit: 0.25, loss, lead: 0.0 });
    for empties in [55, 45, 35, 25, 15, 5] {
        let expected_loss = |strength| {
            let chances = model.blend.chances(empties, &candidates, strength);
            chances.iter().zip(candidates).map(|(chance, it)| chance * it.loss).sum::<f64>()
        };
        assert!([15.0, 30.0, 60.0, 120.0].map(expected_loss).is_sorted(), "{empties}");
    }
}

#[test]
fn a_damaged_model_is_refused() {
    let bytes = HumanModel::built_in().unwrap().to_bytes();
    let content = &bytes[Format::HEADER_LEN + size_of::<BlockLead>()..];
    let cause =
        |parts: &[&[u8]]| HumanModel::from_bytes(&FORMAT.seal(parts)).unwrap_err().to_string();
    assert!(cause(&[&content[..content.len() - 1]]).contains("cut short"));
    assert!(cause(&[content, &[0]]).contains("too many"));
    assert!(
        cause(&[&content[..2], &f32::NAN.to_le_bytes(), &content[6..]]).contains("not a number")
    );
}
