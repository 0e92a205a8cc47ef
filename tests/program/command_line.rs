//! The small subcommands, and what all of them share.

use std::io::Write;

use crate::support::*;

#[test]
fn perft_ends_with_the_count() {
    assert!(Folder::new().run("perft 8").ok().out.ends_with(" 390216\n"));
}

/// A change to the search or the weights changes this number, and nothing else may.
#[test]
fn the_bench_count_is_the_same_on_every_kernel() {
    for kernel in ["auto", "scalar"] {
        assert_eq!(
            Folder::new().run(&format!("bench --kernel {kernel}")).ok().out.split(' ').next(),
            Some("8034167")
        );
    }
}

#[test]
fn options_out_of_range_are_refused() {
    let folder = Folder::new();
    for (option, cause) in [
        ("--threads 0", "--threads"),
        ("--threads 1025", "--threads"),
        ("--hash 1048577", "--hash"),
        ("--move-time nan", "a number"),
        ("--level 11", "--level"),
        ("--kernel mmx", "scalar"),
        ("--weights none.bin", "none.bin"),
    ] {
        folder.run(option).fails_with(cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_memory_cap_a_big_table_and_an_endless_line_are_errors() {
    for (arguments, cause) in [
        ("--hash 4096 </dev/null", "cannot get 4096 MB"),
        ("--threads 2 </dev/zero", "does not end"),
        ("solve /dev/zero --threads 2", "limit of 16 MB"),
    ] {
        let output = std::process::Command::new("sh")
            .args(["-c", &format!("ulimit -v 1000000; exec \"$0\" {arguments}"), PROGRAM])
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn under_any_memory_cap_a_job_ends_with_its_answer_or_an_error() {
    for job in ["analyze f5 --depth 8", "train init --out /dev/null"] {
        let mut statuses = std::collections::BTreeSet::new();
        for megabytes in (100..600).step_by(20) {
            let script = format!("ulimit -v {}; exec \"$0\" {job} --threads 2", megabytes * 1024);
            let mut command = std::process::Command::new("sh");
            command.args(["-c", &script, PROGRAM]).env("RUST_BACKTRACE", "1");
            let output = command.output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let names_the_cause = said.contains("cannot") || said.contains("memory");
            assert!(output.status.success() || names_the_cause, "{megabytes} MB: {output:?}");
            statuses.insert(output.status.code());
        }
        assert_eq!(Vec::from_iter(statuses), [Some(0), Some(1)], "{job}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for (words, input) in
        [("gtp", "name"), ("json", r#"{"depth":1}"#), ("solve -", A), ("convert - --to ggf", "f5")]
    {
        let folder = Folder::new();
        let mut child = folder.command(words, &[]).spawn().unwrap();
        child.stdout.take();
        writeln!(child.stdin.take().unwrap(), "{input}").unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let folder = Folder::new();
    folder.write("games.txt", "f5d6\n");
    for (words, input) in [
        ("json", r#"{"depth":3}"#),
        ("json", r#"{"action":"about"}"#),
        ("json", "not JSON"),
        ("gtp", "name"),
        ("gtp", "outflank-analyze"),
        ("nboard", "hint 1"),
        ("cassio", "ENGINE-PROTOCOL init"),
        ("solve -", A),
        ("analyze - --json --error-rows", "hello"),
        ("review f5 --depth 1", ""),
        ("review f5 --depth 1 --summary", ""),
        ("convert f5 --to ggf", ""),
        ("explore --archive games.txt --depth 1", ""),
        ("book show f5", ""),
        ("play --two-players", "f5"),
        ("train tuning", ""),
        ("perft 1", ""),
        ("completions bash", ""),
        ("--help", ""),
        ("--version", ""),
    ] {
        folder.write("input", format!("{input}\n"));
        let input = std::fs::File::open(folder.path("input")).unwrap();
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(words, &[]).stdin(input).stdout(full).output().unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("No space left"),
            "{words}: {output:?}"
        );
    }
}

#[test]
fn completions_know_the_subcommands() {
    assert!(Folder::new().run("completions bash").ok().out.contains("review"));
}

#[test]
fn level_0_plays_every_move_about_as_often() {
    // White's three replies to f5 are far from equally good.
    let script = "clear_board\nplay b f5\ngenmove w\n".repeat(300);
    let out =
        Folder::new().feed("--level 0 --seed 1 --threads 1", &[], script).ok().out.to_lowercase();
    for reply in ["d6", "f4", "f6"] {
        assert!((70..130).contains(&out.matches(reply).count()), "{reply}: {out}");
    }
}

#[test]
fn levels_vary_their_games_unless_seeded() {
    let game = |options: &str| {
        Folder::new().feed(options, &[], "genmove b\ngenmove w\n".repeat(12)).ok().out
    };
    assert_eq!(game("--level 2 --seed 5"), game("--level 2 --seed 5"));
    assert_ne!(game("--level 2 --seed 5"), game("--level 2 --seed 6"));
    assert_ne!(game("--level 2"), game("--level 2"));
    for level in [8, 9] {
        let game = |seed| game(&format!("--level {level} --no-book --threads 1 --seed {seed}"));
        let first = game(1);
        assert!(first == game(1) && (2..9).any(|seed| game(seed) != first), "level {level}");
    }
}
