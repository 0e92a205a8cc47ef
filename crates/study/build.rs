//! Writes the part of deunicode's table that names need: a line for each character of the alphabets.
//!
//! The whole table is mostly Chinese, and would add 100 KB to what a browser has to download.

use std::path::Path;

/// The alphabets end here, and the symbols begin.
const END_OF_ALPHABETS: char = '\u{2070}';

fn main() -> std::io::Result<()> {
    let letters = |c: char| deunicode::deunicode_char(c).map_or(c.to_string(), String::from);
    let lines: Vec<_> = ('\0'..END_OF_ALPHABETS).map(|c| letters(c).replace('\n', " ")).collect();
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::env::var_os("OUT_DIR").expect("Cargo names the folder");
    std::fs::write(Path::new(&folder).join("alphabets.txt"), lines.join("\n"))
}
