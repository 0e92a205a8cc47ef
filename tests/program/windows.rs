//! What is particular to Windows.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Command;

use crate::matches::outflank;
use crate::server::get;
use crate::support::*;

#[test]
#[ignore = "opens a console and a browser"]
fn a_double_click_opens_the_board() {
    let folder = Folder::new();
    // A copy with a name of its own can be ended by that name.
    let name = format!("outflank-{}.exe", std::process::id());
    std::fs::copy(PROGRAM, folder.path(&name)).unwrap();
    let mut start = Command::new("cmd");
    start.args(["/c", "start", &name]).current_dir(folder.path(""));
    assert!(start.env("OUTFLANK_DATA", folder.path("data")).status().unwrap().success());
    wait_for(|| !folder.bytes("data/board-address").is_empty());
    let address = folder.text("data/board-address");
    let [_, port, secret] = address.lines().collect::<Vec<_>>()[..] else { panic!("{address}") };
    let page = get(&format!("http://127.0.0.1:{port}/{secret}/"));
    Command::new("taskkill").args(["/f", "/im", &name]).status().unwrap();
    assert!(page.starts_with("HTTP/1.1 200"), "{page}");
}

#[test]
fn a_running_match_can_be_read_but_not_written() {
    let folder = Folder::new();
    let engine = outflank("--depth 4");
    let engines = ["--engine", &engine, "--engine", &engine];
    let command = "match --games 100000 --time 1000 --out games.ggf";
    let mut referee = folder.command(command, &engines).spawn().unwrap();
    wait_for(|| folder.text("games.ggf").contains(";)"));
    let read = folder.run("convert games.ggf --to transcript");
    let written = folder.run("convert f5 --to ggf --out games.ggf --force");
    referee.kill().unwrap();
    referee.wait().unwrap();
    assert!(read.out.len() > 40, "{read:?}");
    written.fails_with("another process is writing it");
}

#[test]
fn a_file_that_another_program_keeps_open_is_named_and_left_whole() {
    const SHARE_READ_AND_WRITE: u32 = 0x1 | 0x2;
    let folder = Folder::new();
    folder.write("games.txt", "f5d6\n");
    // Python's `open` shares a file in this way, which keeps others from replacing it.
    let mut options = File::options();
    options.read(true).share_mode(SHARE_READ_AND_WRITE);
    let _reader = options.open(folder.path("games.txt")).unwrap();
    let count_files = || std::fs::read_dir(folder.path("")).unwrap().count();
    let files_before = count_files();
    folder
        .run("convert f5 --to transcript --out games.txt --force")
        .fails_with("games.txt: another program has it open");
    assert_eq!(folder.text("games.txt"), "f5d6\n");
    assert_eq!(count_files(), files_before);
}

#[test]
fn an_engine_may_be_a_batch_file_in_a_folder_with_spaces() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("my engines")).unwrap();
    folder.write("my engines/weak.bat", format!("@{}\r\n", outflank("--depth 1")));
    let engines = ["--engine", r#""my engines\weak""#, "--engine", &outflank("--depth 1")];
    let result = folder.run_with("match --games 2 --time 1000 --json", &engines).ok().json();
    assert_eq!(result[0]["games"], 2);
    assert_eq!(result[0]["players"][0]["forfeits"], 0);
}

#[test]
fn output_may_go_to_the_null_device() {
    Folder::new().run("convert f5 --to ggf --out NUL").ok();
}
