//! Players' names, which match whatever their case, accents and order of words.
//!
//! WTHOR cuts a long name short, so a name also matches its cut form.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::LazyLock;

use outflank_core::error::{Result, bail, excerpt, printable};

/// WTHOR keeps this many characters of a player's name.
const WTHOR_NAME_LEN: usize = 19;
/// A message lists up to this many players who fit a name.
const MOST_CANDIDATES: usize = 12;
/// A message suggests up to this many players for a name that fits nobody.
const MOST_SUGGESTIONS: usize = 5;
/// A name is suggested if it is at least this similar, on a scale from 0 to 1.
const LEAST_SIMILARITY: f64 = 0.65;
/// Text longer than this many bytes gets no suggestions: it cannot be a name, and comparing it is
/// slow.
const LONGEST_MISSPELLING: usize = 200;

/// Each character of the alphabets in plain letters. `build.rs` makes the table.
static ALPHABETS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    include_str!(concat!(env!("OUT_DIR"), "/alphabets.txt")).split('\n').collect()
});
const FULL_WIDTH_ASCII: RangeInclusive<char> = '\u{ff01}'..='\u{ff5e}';
/// A full-width character lies this far after the usual one.
const FULL_WIDTH_OFFSET: usize = 0xfee0;

/// A name in normal form: without case, accents and punctuation, and with its words sorted.
pub(crate) fn name_key(name: &str) -> String {
    let mut words = plain_words(name);
    words.sort_unstable();
    if words.is_empty() { name.into() } else { words.join(" ") }
}

/// The words of a name in their order, in lower case and without accents.
pub(super) fn plain_words(name: &str) -> Vec<String> {
    let mut plain = String::new();
    for c in name.chars() {
        // Only alphabets are transliterated: Chinese names that sound alike are still different.
        let code =
            if FULL_WIDTH_ASCII.contains(&c) { c as usize - FULL_WIDTH_OFFSET } else { c as usize };
        match ALPHABETS.get(code) {
            Some(letters) => plain += letters,
            None => plain.push(c),
        }
    }
    let plain = plain.to_lowercase().replace('\'', "");
    let words = plain.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The first `len` characters of a text that is longer than that.
pub(super) fn cut_to(text: &str, len: usize) -> Option<&str> {
    text.char_indices().nth(len).map(|(end, _)| text[..end].trim_end())
}

/// The key that a long name has once WTHOR has cut it. A name with digits gets none, because
/// "Some engine level 1" is another player than "Some engine level 10".
fn cut_key(name: &str) -> Option<String> {
    let has_digits = name.contains(|c: char| c.is_ascii_digit());
    cut_to(name, WTHOR_NAME_LEN).filter(|_| !has_digits).map(name_key)
}

/// A player in an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Person {
    /// The name as the archive first spells it. A full name replaces one that WTHOR has cut short.
    pub name: String,
    /// How many of the archive's games they played.
    pub games: u32,
    key: String,
}

impl Person {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.key.split(' ')
    }

    /// Whether this name could be a longer one that WTHOR has cut short. `key` has the longer
    /// name's words, in any order.
    fn is_cut_from(&self, key: &str) -> bool {
        // A space at the cut is dropped, which leaves one character less.
        let may_be_cut = (WTHOR_NAME_LEN - 1..=WTHOR_NAME_LEN).contains(&self.name.chars().count());
        if !may_be_cut {
            return false;
        }
        let mut own_words = plain_words(&self.name);
        let Some(last_word) = own_words.pop() else { return false };
        let mut unmatched: Vec<_> = key.split(' ').collect();
        for own in &own_words {
            let Some(at) = unmatched.iter().position(|word| word == own) else { return false };
            unmatched.swap_remove(at);
        }
        unmatched.iter().any(|word| word.starts_with(&last_word))
    }

    /// From 0 to 1: the mean similarity of each word in `key` to the nearest word of this name.
    fn similarity(&self, key: &str) -> f64 {
        let nearest = |asked| {
            let each = self.words().map(|word| strsim::normalized_damerau_levenshtein(asked, word));
            each.fold(0.0, f64::max)
        };
        key.split(' ').map(nearest).sum::<f64>() / key.split(' ').count() as f64
    }

    fn with_games(&self) -> String {
        format!("{} ({})", printable(&self.name), self.games)
    }
}

/// A name as one game writes it, and the number of the player that it stands for.
#[derive(Clone, Debug)]
pub(super) struct Spelling {
    /// All games with this spelling share the one copy.
    pub(super) text: Arc<str>,
    pub(super) player: u32,
}

/// Everyone in an archive. A player's number is their index in `people`.
#[derive(Debug, Default)]
pub(super) struct Roster {
    pub(super) people: Vec<Person>,
    by_spelling: HashMap<Arc<str>, u32>,
    by_key: HashMap<String, u32>,
    /// The players with long names, indexed by the key of their name as WTHOR would cut it.
    by_cut_key: HashMap<String, u32>,
}

impl Roster {
    /// Looks a name up, and adds its player if they are new.
    pub(super) fn enter(&mut self, name: &str) -> Spelling {
        if let Some((text, &player)) = self.by_spelling.get_key_value(name) {
            return Spelling { text: text.clone(), player };
        }
        let key = name_key(name);
        let known = self.by_key.get(&key).or_else(|| self.by_cut_key.get(&key)).copied();
        let player = known.unwrap_or_else(|| self.add(name, &key));
        self.by_key.insert(key, player);
        let text = Arc::<str>::from(name);
        self.by_spelling.insert(text.clone(), player);
        Spelling { text, player }
    }

    /// Adds a player, or gives the full name to one who is known only by its cut form.
    fn add(&mut self, name: &str, key: &str) -> u32 {
        let new_player = self.people.len() as u32;
        if let Some(cut) = cut_key(name) {
            if let Some(&player) = self.by_key.get(&cut)
                && let person = &mut self.people[player as usize]
                && person.key == cut
            {
                person.name = name.into();
                person.key = key.into();
                return player;
            }
            self.by_cut_key.entry(cut).or_insert(new_player);
        }
        self.people.push(Person { name: name.into(), games: 0, key: key.into() });
        new_player
    }

    /// The named players who pass a test, those with the most games first.
    fn matching(&self, passes: impl Fn(&Person) -> bool) -> Vec<&Person> {
        let named = self.people.iter().filter(|person| !person.name.is_empty());
        let mut found: Vec<_> = named.filter(|person| passes(person)).collect();
        found.sort_by_key(|person| Reverse(person.games));
        found
    }

    /// The players whose names could be `name`: each of its words starts one of theirs, or theirs
    /// is `name` as WTHOR cuts it short.
    pub(super) fn candidates(&self, name: &str) -> Vec<&Person> {
        let key = name_key(name);
        self.matching(|person| {
            key.split(' ').all(|start| person.words().any(|word| word.starts_with(start)))
                || person.is_cut_from(&key)
        })
    }

    /// The number of the one player whom `name` means. It tries the whole name first, then whole
    /// words, and then the [`Self::candidates`].
    pub(super) fn find(&self, name: &str) -> Result<u32> {
        if name.trim().is_empty() {
            bail!("the player's name is empty");
        }
        let key = name_key(name);
        if let Some(&player) = self.by_key.get(&key) {
            return Ok(player);
        }
        let mut found = self.matching(|person| {
            key.split(' ').all(|asked| person.words().any(|word| word == asked))
        });
        if found.is_empty() {
            found = self.candidates(name);
        }
        match &found[..] {
            [] => bail!("no player in the archive is called {}{}", excerpt(name), self.hint(&key)),
            [person] => Ok(self.by_key[&person.key]),
            several => {
                let first = several.iter().take(MOST_CANDIDATES);
                let mut listed: Vec<_> = first.map(|person| person.with_games()).collect();
                if several.len() > listed.len() {
                    listed.push(format!("and {} more", several.len() - listed.len()));
                }
                bail!("{} could be any of: {}", excerpt(name), listed.join("; "))
            }
        }
    }

    /// The end of a message that offers the names nearest to `key`, or nothing if none is near.
    fn hint(&self, key: &str) -> String {
        if key.len() > LONGEST_MISSPELLING {
            return String::new();
        }
        let mut near = self.matching(|person| person.similarity(key) >= LEAST_SIMILARITY);
        if near.is_empty() {
            return String::new();
        }
        near.sort_by(|a, b| b.similarity(key).total_cmp(&a.similarity(key)));
        let listed: Vec<_> =
            near.into_iter().take(MOST_SUGGESTIONS).map(Person::with_games).collect();
        format!("; the nearest names are: {}", listed.join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enter<const N: usize>(roster: &mut Roster, names: [&str; N]) -> [u32; N] {
        names.map(|name| {
            let player = roster.enter(name).player;
            roster.people[player as usize].games += 1;
            player
        })
    }

    #[test]
    fn a_name_is_found_whatever_its_case_accents_and_order() {
        let mut roster = Roster::default();
        let names = ["Bjørk Hélène", "Björk Åke", "Bjorkman Bo", "中島", "仲島", "", "ake bjork"];
        assert_eq!(enter(&mut roster, names), [0, 1, 2, 3, 4, 5, 1]);
        let asked = ["HELENE, BJORK", "he\u{301}le\u{300}ne", "Åke", "bjorkm", "ＢＯ", "仲島"];
        assert_eq!(asked.map(|name| roster.find(name).unwrap()), [0, 0, 1, 2, 2, 4]);
        let message = |name| roster.find(name).unwrap_err().to_string();
        assert_eq!(message("bjork"), "`bjork` could be any of: Björk Åke (2); Bjørk Hélène (1)");
        assert_eq!(message("Ada"), "no player in the archive is called `Ada`");
        assert!(message("Bjrokman").ends_with("the nearest names are: Bjorkman Bo (1)"));
        assert!(message(" ").ends_with("empty"));
    }

    #[test]
    fn a_full_name_finds_its_cut_form_and_is_the_same_player() {
        let full = "Featherstone Alexandra";
        let cut = "Featherstone Alexan";
        let mut roster = Roster::default();
        enter(&mut roster, ["Featherstone Alex", cut]);
        for name in [full, "alexandra featherstone"] {
            assert_eq!(roster.find(name).unwrap(), 1);
        }
        for names in [[full, cut, "Featherstone Alexander"], [cut, full, "Featherstone Alexander"]]
        {
            let mut roster = Roster::default();
            assert_eq!(enter(&mut roster, names), [0, 0, 1]);
            assert_eq!(roster.people[0].name, full);
        }
        let engines = ["Some engine level 1", "Some engine level 10"];
        assert_eq!(enter(&mut Roster::default(), engines), [0, 1]);
    }
}
