//! Comparing the names of columns as people mean them, making new ones, and suggesting one for a misspelling.

/// Only the start of a long name is compared with the known ones.
const COMPARED_CHARACTERS: usize = 64;
/// The Jaro-Winkler similarity above which a known name is worth suggesting.
const LEAST_LIKENESS: f64 = 0.8;

/// A name as people mean it, whatever its case, spacing and hyphens.
pub fn loose_name(name: &str) -> String {
    name.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-' | '\u{FEFF}'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The place of `wanted` among `names`: the very same, or else the only one that differs just in case and spacing.
pub fn find_name<'a>(wanted: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| {
        let wanted = loose_name(wanted);
        let mut alike = names.enumerate().filter(|(_, name)| loose_name(name) == wanted);
        alike.next().filter(|_| alike.next().is_none()).map(|(place, _)| place)
    })
}

/// Whether a step that says `written` means this column, and none of the others.
pub fn means(written: &str, column: &str, others: &[String]) -> bool {
    written == column || (loose_name(written) == loose_name(column) && others.iter().all(|other| other != written))
}

/// `wanted`, or else the first of `wanted_2`, `wanted_3` … that is not taken.
pub fn unused_name(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !taken(name)).expect("the numbers never end")
}

/// The nearest of `known`, if one is near.
pub fn nearest<'a>(unknown: &str, known: &[&'a str]) -> Option<&'a str> {
    let unknown: String = unknown.to_lowercase().chars().take(COMPARED_CHARACTERS).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&unknown, &name.to_lowercase());
    known
        .iter()
        .copied()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|name| likeness(name) > LEAST_LIKENESS)
}

/// Names the nearest of `known` if one is near, and otherwise all of them.
pub fn suggestion(unknown: &str, known: &[&str]) -> String {
    match nearest(unknown, known) {
        Some(nearest) => format!("did you mean \"{nearest}\"?"),
        None if known.is_empty() => "there is none to choose from".into(),
        None => format!("choose from {}", known.join(", ")),
    }
}

/// On any system.
pub fn is_barred_from_file_names(character: char) -> bool {
    character.is_control() || r#"/\:*?"<>|"#.contains(character)
}
