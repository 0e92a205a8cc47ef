//! The evaluation's error on the games that fitting holds out.

use std::path::PathBuf;

use super::games;
use crate::error::Result;
use crate::eval::network::{PHASES, phase};
use crate::search::Searcher;

#[derive(Clone, Copy, Default)]
struct Tally {
    count: f64,
    absolute: f64,
    squared: f64,
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.count == 0.0 {
            return write!(f, "{:>9} {:>6} {:>6}", 0, "-", "-");
        }
        write!(
            f,
            "{:>9} {:>6.3} {:>6.3}",
            self.count,
            self.absolute / self.count,
            (self.squared / self.count).sqrt()
        )
    }
}

/// A table of errors in discs by phase: against exact scores, and against the other labels.
pub(crate) fn error_table(
    searcher: &mut Searcher,
    data: &[PathBuf],
    lambda: f32,
    all_games: bool,
) -> Result<String> {
    let mut tallies = [[Tally::default(); 2]; PHASES + 1];
    for path in data {
        games::read(path, &mut |game| {
            for sample in
                games::samples(&game, lambda).filter(|_| all_games || games::is_held_out(&game))
            {
                let error = searcher.evaluate(sample.board).discs() - f64::from(sample.discs);
                for row in [phase(sample.board.empties()), PHASES] {
                    let tally = &mut tallies[row][usize::from(!sample.exact)];
                    *tally = Tally {
                        count: tally.count + 1.0,
                        absolute: tally.absolute + error.abs(),
                        squared: tally.squared + error * error,
                    };
                }
            }
        })?;
    }
    let mut table = format!(
        "{:<7} {:>9} {:>6} {:>6} {:>9} {:>6} {:>6}\n",
        "empties", "exact", "mean", "rms", "searched", "mean", "rms"
    );
    for (row, [exact, searched]) in tallies.iter().enumerate() {
        let span: Vec<u32> = (1..=60).filter(|&empties| phase(empties) == row).collect();
        let name = span
            .first()
            .zip(span.last())
            .map_or("all".into(), |(first, last)| format!("{first}-{last}"));
        table += &format!("{name:<7} {exact} {searched}\n");
    }
    Ok(table)
}
