use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use outflank_core::error::{Result, bail};

use super::*;

fn folder_with(content: &[u8]) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, content).unwrap();
    (folder, path)
}

#[test]
fn only_an_empty_file_is_replaced_without_force() {
    let (_folder, path) = folder_with(b"");
    Destination::new(&path).save(b"first").unwrap();
    let refusal = Destination::new(&path).force(false).save(b"second").unwrap_err();
    assert_eq!(refusal.message(), "the file exists; name another file, or replace it with --force");
    assert_eq!(fs::read(&path).unwrap(), b"first");
    Destination::new(&path).force(true).save(b"third").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"third");
}

#[cfg(unix)]
#[test]
fn a_read_only_file_needs_force_even_if_it_is_empty() {
    let (_folder, path) = folder_with(b"");
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    let refusals = [Destination::new(&path).check(), LockedFile::open(&path).map(drop)];
    assert!(refusals.into_iter().all(|it| it.unwrap_err().message().contains("read-only")));
    Destination::new(&path).force(true).save(b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn a_locked_file_turns_every_other_writer_away_and_lets_readers_in() {
    let (_folder, path) = folder_with(b"");
    let assert_all_refused = || {
        let attempts = [
            Destination::new(&path).force(true).save(b"other"),
            LockedFile::open(&path).map(drop),
            open_log(&path).map(drop),
        ];
        for attempt in attempts {
            assert_eq!(attempt.unwrap_err().message(), "another process is writing it");
        }
    };
    let log = open_log(&path).unwrap();
    assert_all_refused();
    drop(log);
    let mut own = LockedFile::open(&path).unwrap();
    assert_all_refused();
    own.save(b"own").unwrap();
    assert_all_refused();
    assert_eq!(fs::read(&path).unwrap(), b"own");
    drop(own);
    LockedFile::open(&path).unwrap();
}

#[test]
fn a_file_that_appears_while_a_draft_is_written_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let mut draft = Destination::new(&path).draft().unwrap();
    draft.write_all(b"slow").unwrap();
    Destination::new(&path).save(b"quick").unwrap();
    assert!(draft.commit().is_err());
    assert_eq!(fs::read(&path).unwrap(), b"quick");
}

#[test]
fn a_lock_on_a_missing_file_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    drop(LockedFile::open(&folder.path().join("file")).unwrap());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_writer_that_fails_leaves_the_old_file_and_nothing_else() {
    let (folder, path) = folder_with(b"old");
    let failed: Result<()> = Destination::new(&path).force(true).write(|draft| {
        draft.write_all(&[1; 100_000])?;
        assert!(!cfg!(target_os = "linux") || fs::read_dir(&folder)?.count() == 1);
        bail!("no")
    });
    assert!(failed.is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_missing_folder_is_found_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Destination::new(folder.path().join("none/file")).check().is_err());
    assert!(Destination::new(folder.path()).force(true).check().is_err());
}

#[test]
fn a_reader_who_soon_closes_the_file_does_not_make_a_save_fail() {
    let (_folder, path) = folder_with(b"old");
    let reader = File::open(&path).unwrap();
    let reading = std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        drop(reader);
    });
    Destination::new(&path).force(true).save(b"new").unwrap();
    reading.join().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[cfg(unix)]
#[test]
fn a_file_that_is_open_for_reading_is_replaced() {
    let (_folder, path) = folder_with(b"old");
    let reader = File::open(&path).unwrap();
    Destination::new(&path).force(true).save(b"new").unwrap();
    assert_eq!(reader.metadata().unwrap().len(), 3);
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_stays_and_gets_its_file_with_the_usual_permissions() {
    let (folder, plain) = folder_with(b"");
    let (link, real) = (folder.path().join("link"), folder.path().join("real"));
    std::os::unix::fs::symlink("real", &link).unwrap();
    Destination::new(&link).save(b"new").unwrap();
    assert!(link.is_symlink() && fs::read(&real).unwrap() == b"new");
    assert_eq!(real.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_added_to() {
    let (_folder, path) = folder_with(b"log\n");
    let log = File::options().append(true).open(&path).unwrap();
    let name = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&log));
    Destination::new(name).save(b"more\n").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"log\nmore\n");
}

#[cfg(unix)]
#[test]
fn a_file_system_without_locks_is_used_unlocked() {
    use rustix::io::Errno;

    use super::lock::has_no_locks;
    assert!(has_no_locks(&Errno::NOLCK.into()) && has_no_locks(&Errno::NOSYS.into()));
    assert!(!has_no_locks(&Errno::IO.into()));
}
