//! The files of the board in the browser and of a review's page, which share `draw/` and `text/`.

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!($name))),*] };
}

const BOARD_FILES: &[(&str, &str)] = files! {
    "index.html" "app/appearance.js" "app/banner.js" "app/board-input.js" "app/clocks.js"
    "app/closing-count.js" "app/coach/add-line.js" "app/coach/coach.css" "app/coach/due.js"
    "app/coach/pages.js" "app/coach/repertoire.js" "app/coach/rows.js" "app/coach/season-page.js"
    "app/coach/season.js" "app/coach/training.js" "app/double-clicks.js" "app/download.js"
    "app/engine.js" "app/export.js" "app/forms.js" "app/game-lock.js" "app/game-runner.js"
    "app/game.js" "app/heading-dialog.js" "app/history.js" "app/importer.js" "app/keys.js"
    "app/layout.css" "app/listing.js" "app/main.js" "app/move-tools.js" "app/network-notice.js"
    "app/notation.js" "app/outbox.js" "app/parts.css" "app/picture.js" "app/place.js"
    "app/preferences.js" "app/refusals.js" "app/results.js" "app/reviewer.js" "app/session.js"
    "app/sound.js" "app/stage.js" "app/state.js" "app/steps.js" "app/tabs/analyse.js"
    "app/tabs/coach.js" "app/tabs/endgame-drill.js" "app/tabs/explore.js" "app/tabs/games.js"
    "app/tabs/learn.js" "app/tabs/lessons.js" "app/tabs/mistakes-drill.js" "app/tabs/new-game.js"
    "app/tabs/play.js" "app/tabs/practise.js" "app/tabs/review.js" "app/tabs/setup.js"
    "app/tabs/tabs.css" "app/tasks.js" "app/texts.js" "app/toolbar.js" "app/values.js" "app/xot.js"
    "icon.svg"
};

/// These are a list of their own, so that a program that only writes reviews links no other file.
const REVIEW_FILES: &[(&str, &str)] = files! {
    "draw/board.js" "draw/disc.js" "draw/dom.js" "draw/fluent.js" "draw/graph.js" "draw/language.js"
    "draw/marks.js" "draw/styles.js" "draw/theme.css" "draw/translate.js" "draw/words.js"
    "text/en.ftl" "text/ja.ftl" "text/zh-Hans.ftl" "review/page.js"
};

fn content(name: &str) -> Option<&'static str> {
    BOARD_FILES
        .iter()
        .chain(REVIEW_FILES)
        .find(|(known, _)| *known == name)
        .map(|&(_, content)| content)
}

/// The media type and the content of a file of the board's page.
pub fn file(name: &str) -> Option<(&'static str, &'static str)> {
    let kind = match name.rsplit('.').next()? {
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "ftl" => "text/plain; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((kind, content(name)?))
}

/// The modules of a review's page, with the names by which they import each other.
fn review_modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    REVIEW_FILES.iter().copied().filter(|(name, _)| name.ends_with(".js"))
}

/// The tag of the language whose messages a file holds, if it is such a file.
fn language_of(name: &str) -> Option<&str> {
    name.strip_prefix("text/")?.strip_suffix(".ftl")
}

/// An object of texts, as it can stand in a script.
fn script_object<'a>(texts: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    // An unescaped `<` could end the script element.
    serde_json::Value::from_iter(texts).to_string().replace('<', "\\u003c")
}

/// The hash of the import map in `index.html`, which a content security policy has to allow.
pub const IMPORT_MAP_HASH: &str = "sha256-ptcG8dIQKDHb8XPMGwNpSEJnO+kqJ6HrwiUr4k/HPLM=";

/// The page of a review as one file, which holds its modules and the messages of each language.
pub fn review_page() -> String {
    let texts = REVIEW_FILES.iter().filter_map(|&(name, text)| Some((language_of(name)?, text)));
    let style = concat!(include_str!("draw/theme.css"), include_str!("review/page.css"));
    include_str!("review/page.html")
        .replace("/*STYLE*/", style)
        .replace("/*MODULES*/", &script_object(review_modules()))
        .replace("/*TEXTS*/", &script_object(texts))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files that a module imports, for their code or for their types.
    fn imports(name: &str) -> Vec<String> {
        let text = content(name).unwrap_or_else(|| panic!("{name} is imported but not served"));
        let quoted = [" from \"", "import(\""].into_iter().flat_map(|it| text.split(it).skip(1));
        let resolve = |specifier: &str| {
            if !specifier.starts_with('.') {
                return specifier.to_owned();
            }
            let mut path: Vec<_> = name.split('/').collect();
            path.pop();
            for part in specifier.split('/') {
                match part {
                    "." => {}
                    ".." => drop(path.pop()),
                    _ => path.push(part),
                }
            }
            path.join("/")
        };
        quoted.map(|rest| resolve(rest.split('"').next().unwrap())).collect()
    }

    fn visit(name: &str, importers: &mut Vec<String>) {
        assert!(!importers.iter().any(|it| it == name), "{importers:?} leads back to {name}");
        importers.push(name.into());
        for imported in imports(name) {
            visit(&imported, importers);
        }
        importers.pop();
    }

    #[test]
    fn every_imported_module_is_served_and_no_imports_form_a_ring() {
        visit("app/main.js", &mut Vec::new());
        visit("review/page.js", &mut Vec::new());
    }

    #[test]
    fn the_page_of_a_review_holds_every_module_that_it_imports() {
        for imported in review_modules().flat_map(|(name, _)| imports(name)) {
            assert!(review_modules().any(|(name, _)| name == imported), "{imported}");
        }
    }
}
