//! What the fuzzer checks of the readers of books.

use outflank_core::Position;

use super::file::Book;
use super::graph::Graph;
use super::{edax, egaroucid, packed};

/// Whether the bytes start with the magic word of a packed book.
pub fn is_packed(bytes: &[u8]) -> bool {
    packed::FORMAT.begins(bytes)
}

/// Opens the bytes as a book of ours, of Edax's and of Egaroucid's. What is imported must open
/// again.
pub fn book(bytes: &[u8]) {
    if let Ok(book) = Book::from_bytes(bytes.to_vec()) {
        _ = book.choices(&Position::START);
        book.load().iter().for_each(use_book);
    }
    let len = bytes.len() as u64;
    if let Ok(import) = edax::read(bytes, len).or_else(|_| egaroucid::read(bytes, len)) {
        let mut saved = Vec::new();
        import.graph.write(&mut saved).unwrap();
        use_book(&Book::from_bytes(saved).and_then(|book| book.load()).unwrap());
    }
}

fn use_book(graph: &Graph) {
    graph.faults();
    let mut packed = Vec::new();
    packed::write(graph, &mut packed).unwrap();
    assert_eq!(Book::from_bytes(packed).unwrap().load().unwrap().len(), graph.len());
    let mut exported = Vec::new();
    edax::write(graph, &mut exported).unwrap();
    edax::read(exported.as_slice(), exported.len() as u64).unwrap();
}
