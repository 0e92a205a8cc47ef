//! Predicts the speed-up on many cores, and measures it on as many as this machine has.
//!
//! ```text
//! cargo run --release --package outflank-core --example scaling -- 2,8,16,32 [DEPTH [CONFIDENCE]] < FILE
//! ```
//!
//! The file has a board string on each line. Without a depth, or with 64, the positions are solved.
//! A midgame search on a clock prunes at a confidence of 83.

use std::error::Error;
use std::time::Duration;

use outflank_core::search::Searcher;
use outflank_core::{Limits, Options, Position};

#[derive(Clone, Default)]
struct Totals {
    /// The predicted time, in nodes.
    time: u64,
    nodes: u64,
    /// The time on real threads, if the machine has a core for each.
    real_time: Duration,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let counts = arguments.next().ok_or("name the numbers of threads, such as 2,8,16")?;
    let counts = ["1"].into_iter().chain(counts.split(',')).map(str::parse);
    let counts: Vec<usize> = counts.collect::<Result<_, _>>()?;
    let mut limits = Limits::default().depth(arguments.next().map_or(Ok(64), |it| it.parse())?);
    if let Some(percent) = arguments.next() {
        limits = limits.midgame_confidence(percent.parse()?);
    }
    let cores = std::thread::available_parallelism()?.get();

    let mut totals = vec![Totals::default(); counts.len()];
    for line in std::io::stdin().lines() {
        let position: Position = line?.split(';').next().unwrap_or_default().trim().parse()?;
        // The numbers of threads take turns, so that a change in the machine's speed hits them all.
        for (&threads, totals) in counts.iter().zip(&mut totals) {
            let mut setup = Options::default().setup()?;
            setup.threads = threads;
            let mut searcher = Searcher::new(&setup)?;
            searcher.prepare();
            let (report, time) = searcher.search_in_lockstep(position.board, &limits);
            totals.time += time;
            totals.nodes += report.nodes;
            if threads <= cores {
                searcher.clear();
                totals.real_time += searcher.run(position.board, &limits).elapsed;
            }
        }
    }

    println!("threads  predicted  measured  nodes  busy");
    let one = &totals[0];
    for (&threads, Totals { time, nodes, real_time }) in counts.iter().zip(&totals) {
        let predicted = one.time as f64 / *time as f64;
        let measured = match real_time.is_zero() {
            true => "-".into(),
            false => format!("{:.2}", one.real_time.div_duration_f64(*real_time)),
        };
        let more_nodes = *nodes as f64 / one.nodes as f64;
        let busy = 100.0 * *nodes as f64 / (time * threads as u64) as f64;
        println!("{threads:>7} {predicted:>10.2} {measured:>9} {more_nodes:>6.2} {busy:>4.0}%");
    }
    Ok(())
}
