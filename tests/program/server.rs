//! The board's server, without a browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::*;

/// The whole answer to a request for an address such as `http://127.0.0.1:80/path`.
pub fn get(url: &str) -> String {
    let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let mut stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    write!(stream, "GET /{path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn the_page_is_served_only_at_its_secret_address() {
    let folder = Folder::new();
    let mut server = folder.talk("gui --no-open --threads 1 --hash 1");
    let url = server.until("http://").pop().unwrap();
    let page = get(&url);
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("id=\"board\""), "{page}");
    assert!(get(&format!("{url}app/main.js")).contains("text/javascript"));

    let (root, _secret) = url.trim_end_matches('/').rsplit_once('/').unwrap();
    let refusal = get(&format!("{root}/"));
    assert!(refusal.starts_with("HTTP/1.1 4") && !refusal.contains("id=\"board\""), "{refusal}");
}
