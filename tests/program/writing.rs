//! Slips of the hand that must not cost a file.

use crate::support::*;

const ANNOTATED: &str =
    "[Event \"Club\"]\n[Round \"3\"]\n[Black \"Ada\"]\n\n1. f5 {sharp} d6 (1... f6) 2. c3\n";

fn with_files() -> Folder {
    let folder = Folder::new();
    folder.write("a.pgn", ANNOTATED);
    folder.write("b.pgn", "[Black \"Bo\"]\n1. f5 f6\n");
    folder
}

#[track_caller]
fn is_refused(folder: &Folder, command: &str, file: &str, cause: &str) {
    let before = folder.bytes(file);
    folder.run(command).fails_with(cause);
    assert!(!before.is_empty() && folder.bytes(file) == before, "{command}");
}

#[test]
fn a_page_replaces_only_a_page_unless_forced() {
    let folder = with_files();
    is_refused(&folder, "review --depth 1 --html a.pgn b.pgn", "a.pgn", "the file exists");
    is_refused(&folder, "review a.pgn --depth 1 --html ./a.pgn", "a.pgn", "also an input");
    folder.run("review a.pgn --depth 1 --html k.html").ok();
    folder.run("review b.pgn --depth 1 --html k.html").ok();
    assert!(folder.text("k.html").contains("\"Bo\""));
    folder.run("review --depth 1 --force --html a.pgn b.pgn").ok();
    assert_eq!(folder.text("a.pgn"), folder.text("k.html"));
    folder.run("review b.pgn --depth 1 --html both --out both").fails_with("a file each");
}

#[test]
fn a_run_that_fails_leaves_the_old_file() {
    let folder = with_files();
    folder.run("review a.pgn --depth 1 --html k.html --json --out rows").ok();
    folder.run("convert a.pgn --to ggf --out k.ggf").ok();
    for (command, file) in [
        ("review none.pgn --html k.html", "k.html"),
        ("review none.pgn --html k.html --force", "k.html"),
        ("review none.pgn b.pgn --depth 1 --html k.html", "k.html"),
        ("review none.pgn --json --out rows --force", "rows"),
        ("convert none.pgn --to ggf --out k.ggf --force", "k.ggf"),
    ] {
        is_refused(&folder, command, file, "none.pgn");
    }
    folder.run("review none.pgn --html new.html").fails_with("no page was written");
    assert!(!folder.path("new.html").exists());
}

#[test]
fn no_file_with_content_is_replaced_without_force() {
    let folder = with_files();
    for format in ["transcript", "ggf", "pgn", "sgf", "wthor", "obf", "json", "csv"] {
        let file = format!("k.{format}");
        let convert = format!("convert b.pgn --to {format} --out {file}");
        folder.write(&file, "");
        folder.run(&convert).ok();
        is_refused(&folder, &convert, &file, "the file exists");
        folder.run(&format!("{convert} --force")).ok();
    }
    // This is what the shell makes of `--out *.pgn`.
    is_refused(&folder, "convert --to pgn --out a.pgn b.pgn", "a.pgn", "--force");
    is_refused(&folder, "explore --archive b.pgn --to pgn --out a.pgn", "a.pgn", "--force");
    folder.run("train init --out weights").ok();
    is_refused(&folder, "train init --out weights", "weights", "--force");
    folder.run("convert b.pgn --to transcript --out a.pgn --force").ok();
    assert_eq!(folder.text("a.pgn"), "f5f6\n");
}

#[test]
fn a_run_that_produces_nothing_leaves_the_old_file_even_with_force() {
    let folder = with_files();
    for command in [
        "convert - --to pgn --out a.pgn --force",
        "convert - --to wthor --out a.pgn --force",
        "convert - --to csv --out a.pgn --force",
        "review - --html a.pgn --force",
        "analyze - --out a.pgn --force",
        "analyze - --json --out a.pgn --force",
        "solve - --csv --out a.pgn --force",
        "review - --summary --csv --out a.pgn --force",
        "review b.pgn --depth 1 --skip 9 --csv --out a.pgn --force",
        "analyze b.pgn --shard 2/2 --json --out a.pgn --force",
        "analyze f5f5 --json --error-rows --out a.pgn --force",
        "explore f5f4 --archive b.pgn --to pgn --out a.pgn --force",
    ] {
        is_refused(&folder, command, "a.pgn", "no game");
    }
}

#[test]
fn force_replaces_nothing_if_an_input_is_missing_or_no_move_is_played() {
    let folder = with_files();
    for command in [
        "convert b.pgn missing.pgn --to pgn --out a.pgn --force",
        "analyze b.pgn missing.pgn --depth 1 --json --out a.pgn --force",
        "review b.pgn missing.pgn --depth 1 --html a.pgn --force",
    ] {
        is_refused(&folder, command, "a.pgn", "missing.pgn");
    }
    is_refused(&folder, "review a.pgn --depth 1 --html a.pgn --force", "a.pgn", "also an input");
    let ran = folder.run("play --save a.pgn --force").ok();
    assert!(folder.text("a.pgn") == ANNOTATED && !ran.out.contains("is saved"), "{ran:?}");
}

#[test]
fn error_rows_that_waited_for_the_first_result_are_written_with_it() {
    let folder = with_files();
    folder.run("analyze f5f5 f5 --depth 1 --json --error-rows --out a.pgn --force");
    let rows = objects(&folder.text("a.pgn"));
    assert!(rows.len() == 2 && rows[0]["error"].is_string() && rows[1]["index"] == 2, "{rows:?}");
}

#[test]
fn no_command_replaces_a_match_or_a_terminal_game() {
    let folder = with_files();
    folder.write("match.ggf", include_bytes!("../stored/v1-match.ggf"));
    folder.feed("play --two-players --save game.ggf", &[], "f5\n").ok();
    for file in ["match.ggf", "game.ggf"] {
        for command in ["convert f5", "explore --archive b.pgn"] {
            is_refused(
                &folder,
                &format!("{command} --to ggf --out {file}"),
                file,
                "the file exists",
            );
        }
        let before = folder.bytes(file);
        assert!(
            folder.talk("gtp").ask(&format!("outflank-save {file}")).contains("the file exists")
        );
        assert_eq!(folder.bytes(file), before);
    }
}

#[test]
fn a_second_game_on_the_same_file_is_turned_away() {
    let folder = Folder::new();
    let mut first = folder.talk("play --two-players --save game.txt");
    first.send("f5");
    wait_for(|| folder.text("game.txt") == "f5\n");
    for option in ["--resume", "--force"] {
        let second = format!("play --two-players --save game.txt {option}");
        folder.feed(&second, &[], "f6\n").fails_with("another process is writing it");
    }
    first.send("d6");
    first.close();
    assert_eq!(folder.text("game.txt"), "f5d6\n");
}

#[cfg(unix)]
#[test]
fn a_file_that_an_input_folder_links_to_is_an_input() {
    type Link = fn(std::path::PathBuf, std::path::PathBuf) -> std::io::Result<()>;
    for link in [std::os::unix::fs::symlink as Link, std::fs::hard_link] {
        let folder = Folder::new();
        folder.run_with("solve --json --out r.jsonl", &[A]).ok();
        std::fs::create_dir_all(folder.path("in/deep")).unwrap();
        link(folder.path("r.jsonl"), folder.path("in/deep/link.jsonl")).unwrap();
        is_refused(&folder, "solve in --json --out r.jsonl --force", "r.jsonl", "also an input");
        folder.run("solve in --json --out other.jsonl").ok();
    }
}

#[test]
fn a_log_is_added_only_to_a_log() {
    let folder = with_files();
    folder.write("quote.md", "> To be\n\nor not\n");
    for file in ["a.pgn", "quote.md"] {
        is_refused(&folder, &format!("gtp --log {file}"), file, "not a log");
    }
    let earlier = "> name\n< = Outflank\n< \n";
    folder.write("log", earlier);
    // GoGui starts several copies of an engine, all with the same options.
    let mut engines = [folder.talk("--log log"), folder.talk("--log log")];
    for engine in &mut engines {
        assert_eq!(engine.ask("name"), "= Outflank");
    }
    is_refused(&folder, "convert f5 --to ggf --out log --force", "log", "another process");
    assert_eq!(folder.text("log"), earlier.repeat(3));
}

#[cfg(unix)]
#[test]
fn a_log_cannot_be_its_own_input() {
    let folder = Folder::new();
    folder.write("log", "> name\n");
    let input = std::fs::File::open(folder.path("log")).unwrap();
    let output = folder.command("--log log", &[]).stdin(input).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("also the input"), "{output:?}");
    assert_eq!(folder.text("log"), "> name\n");
}

#[test]
fn rows_and_books_start_afresh_only_with_force() {
    let folder = with_files();
    folder.run("analyze f5 d3 --depth 1 --json --out rows").ok();
    folder.run("analyze c4 --depth 1 --json --out rows --force").ok();
    assert_eq!(objects(&folder.text("rows")).len(), 1);
    is_refused(&folder, "analyze a.pgn --out a.pgn --force", "a.pgn", "also an input");
    folder.run("book add my.book f5 --depth 1").ok();
    is_refused(&folder, "book export my.book --out a.pgn", "a.pgn", "--force");
    is_refused(
        &folder,
        "analyze f5 --book my.book --out my.book --force",
        "my.book",
        "also an input",
    );
    is_refused(&folder, "gtp --log my.book", "my.book", "not a log");
    folder.run("book export my.book --out a.pgn --force").ok();
    folder.run("book import a.pgn --out my.book --force").ok();
}

#[test]
fn play_keeps_a_file_that_holds_more_than_it_would_save() {
    let folder = with_files();
    // A title and a bad variation are in no record, and a transcript has no place for notes.
    let bad_variation = ANNOTATED.replace("f6", "a1");
    for (file, text) in [
        ("c.pgn", &*bad_variation),
        ("a.txt", ANNOTATED),
        ("a.pgn", &format!("My game\n{ANNOTATED}")),
    ] {
        folder.write(file, text);
        for command in
            [format!("play {file} --save {file}"), format!("play --resume --save {file}")]
        {
            is_refused(&folder, &command, file, "comments");
        }
    }
    folder.feed("play a.pgn --save a.pgn --two-players --force", &[], "d3\n").ok();
    assert_eq!(folder.run("convert a.pgn --to transcript").out, "f5d6c3d3\n");
    folder.write("plain.txt", "F5 D6");
    folder.feed("play plain.txt --save plain.txt --two-players", &[], "c3\n").ok();
    assert_eq!(folder.text("plain.txt"), "f5d6c3\n");
}

#[test]
fn play_carries_on_its_own_files_in_every_format() {
    let folder = Folder::new();
    for file in ["g.ggf", "g.pgn", "g.sgf", "g.json", "g.txt"] {
        folder.feed(&format!("play --two-players --time 900+1 --save {file}"), &[], "f5\n").ok();
        folder.feed(&format!("play --two-players --resume --save {file}"), &[], "d6\n").ok();
        folder.feed(&format!("play {file} --two-players --save {file}"), &[], "c3\n").ok();
        assert_eq!(folder.run(&format!("convert {file} --to transcript")).out, "f5d6c3\n");
        let file = format!("match-{file}");
        folder.run(&format!("play --watch --level 1 --games 2 --time 900 --save {file}")).ok();
        if !file.ends_with("txt") {
            folder.run(&format!("play --resume --save {file}")).ok();
        }
    }
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = with_files();
    for (command, file) in [
        ("convert b.pgn --to ggf --out k.ggf", "k.ggf"),
        ("book add my.book f5 --depth 1", "my.book"),
        ("analyze f5 --depth 1 --json --out rows --resume", "rows"),
    ] {
        folder.run(command).ok();
        let mut permissions = folder.path(file).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(file), permissions).unwrap();
        is_refused(&folder, command, file, "read-only");
    }
}

#[cfg(unix)]
#[test]
fn standard_output_by_its_name_adds_to_a_log() {
    let folder = Folder::new();
    folder.write("log", "first\n");
    let script = "\"$0\" convert f5 --to transcript --out /dev/stdout >>log && \
        { \"$0\" analyze f5 --depth 1 --json --out /dev/stdout && echo last; } >>log";
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-c", script, PROGRAM])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
    let log = folder.text("log");
    assert!(log.starts_with("first\nf5\n{\"index\":1,") && log.ends_with("}\nlast\n"), "{log}");
}

/// Only Linux can write to a file that has no name yet.
#[cfg(target_os = "linux")]
#[test]
fn a_killed_review_leaves_no_file_behind() {
    let folder = Folder::new();
    let mut client = folder.talk("review - --depth 1 --json --html k.html");
    client.send(EARLY_END);
    client.line();
    drop(client);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn the_page_is_written_when_nobody_reads_the_rows() {
    let folder = Folder::new();
    let mut review =
        folder.command("review - --depth 1 --json --html k.html", &[]).spawn().unwrap();
    review.stdout.take();
    let games = format!("\n{EARLY_END}\n").repeat(3);
    std::io::Write::write_all(&mut review.stdin.take().unwrap(), games.as_bytes()).unwrap();
    assert!(review.wait().unwrap().success());
    assert_eq!(folder.text("k.html").matches(EARLY_END).count(), 3);
}

#[test]
fn an_input_that_breaks_off_does_not_replace_the_whole_output() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(1));
    let games: String = (0..4000).map(|_| random_game(0, &mut rng).transcript() + "\n").collect();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, games.as_bytes()).unwrap();
    folder.write("games.gz", packed.finish().unwrap());
    folder.run("convert games.gz --to wthor --out games.wtb").ok();
    for input in ["games.gz", "games.wtb"] {
        let convert = format!("convert {input} --to transcript --out {input}.txt");
        folder.run(&convert).ok();
        let whole = folder.bytes(input);
        folder.write(input, &whole[..whole.len() * 9 / 10]);
        is_refused(&folder, &convert, &format!("{input}.txt"), "the file exists");
        folder.run(&format!("{convert} --force")).fails_with(input);
        assert!((1..4000).contains(&folder.text(&format!("{input}.txt")).lines().count()));
    }
}

#[test]
fn a_list_that_was_added_to_our_json_is_not_saved_over() {
    let folder = with_files();
    let ours = folder.run("convert b.pgn --to json").ok().out;
    folder.write("b.json", ours.replace("}", r#","ideas":["e6"]}"#));
    is_refused(&folder, "play b.json --save b.json", "b.json", "would lose");
}

#[test]
fn a_hard_link_to_an_input_is_that_input() {
    let folder = with_files();
    std::fs::hard_link(folder.path("a.pgn"), folder.path("link")).unwrap();
    is_refused(&folder, "analyze a.pgn --depth 1 --out link --force", "a.pgn", "also an input");
}

#[test]
fn the_page_is_written_though_nobody_reads_the_summary() {
    let folder = with_files();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut review = folder.command("review b.pgn --depth 1 --summary --html k.html", &[]);
    assert!(review.stdout(writer).status().unwrap().success());
    assert!(folder.text("k.html").contains("\"Bo\""));
}

#[test]
fn resuming_names_the_option_that_differs_as_it_is_typed() {
    let folder = with_files();
    folder.write("names", "f5f6 Mine\n");
    let review = "review b.pgn --depth 1 --json --out rows --resume";
    folder.run(review).ok();
    for (option, cause) in [
        ("--opening-names names", "has --opening-names"),
        ("--tuning low_cut=50,bold_cut=9", "has --tuning bold_cut=9,low_cut=50"),
    ] {
        is_refused(&folder, &format!("{review} {option}"), "rows", cause);
    }
}

#[test]
fn play_carries_on_a_game_with_an_event_of_its_own_under_the_same_terms() {
    let folder = Folder::new();
    folder.write("club.pgn", "[Event \"Club\"]\n1. f5 d6\n");
    for file in ["g.ggf", "g.pgn", "g.sgf", "g.json"] {
        folder.run(&format!("play club.pgn --two-players --save {file}")).ok();
        // The computer would answer, if the two players had been forgotten.
        for input in ["c3\nnew\n", "c5\n"] {
            folder.feed(&format!("play --resume --save {file}"), &[], input).ok();
        }
        assert_eq!(folder.run(&format!("convert {file} --to transcript")).out, "f5d6c3\nf5d6c5\n");
        assert_eq!(folder.run(&format!("convert {file} --to json")).json()[0]["event"], "Club");
    }
}
