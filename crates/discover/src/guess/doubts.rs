//! The wording that several guesses' doubts share.

use fanfold_core::Line;
use fanfold_mapping::Input;
use fanfold_protocol::{Code, Diagnostic, Repair, plural};

use crate::stretches::Stretches;

/// Doubts about fields that are worded before the rest are counted.
const FIELDS: usize = 4;
/// Longer than a card's number or an amount.
const LONG_RUN: usize = 20;
/// More than a code with letters in it has.
const MANY_DIGITS: usize = 10;

/// The first line's opening words, and how many lines there are besides.
pub fn quoted<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    let mut lines = lines.into_iter();
    let text = lines.next().and_then(|line| line.text().as_str().get(line.control() as usize..)).unwrap_or_default();
    let words = text.trim_end_matches([',', ';']).split_whitespace().collect::<Vec<_>>().join(" ");
    let first: String = words.chars().take(60).chain(words.chars().nth(60).map(|_| '…')).collect();
    match lines.count() {
        0 => format!("“{first}”"),
        more => format!("“{first}” and {} more", plural(more as u64, "line")),
    }
}

/// `what` was done with the lines.
pub fn of_lines<'a>(what: &str, lines: impl IntoIterator<Item = &'a Line>) -> Diagnostic {
    let mut lines = lines.into_iter().peekable();
    let first = lines.peek().map(|line| line.number);
    Diagnostic::doubt(Code::UnsureLines, format!("{what}: {}.", quoted(lines))).on_line(first)
}

/// `rest` goes on from the field's name.
pub fn of_field(name: &str, rest: &str) -> Diagnostic {
    Diagnostic::doubt(Code::UnsureField, format!("“{name}” {rest}")).in_field(Some(name))
}

/// For a file that does not seem to be lines of text.
pub fn of_framing(stretches: &Stretches, input: &Input) -> Option<Diagnostic> {
    let characters = || stretches.lines().take(200).flat_map(|line| line.text().as_str().chars());
    if characters().filter(|c| c.is_control() && !"\0\t".contains(*c)).count() * 20 > characters().count() {
        let message = "Much of this file is not text. It is of a format that Fanfold does not know, or has packed or binary fields.";
        return Some(Diagnostic::doubt(Code::NotText, message).with_repair(Repair::GiveLayout));
    }
    let is_one_line = matches!(stretches.head(), [only] if only.width() > 100) && !input.has_records();
    let message = "The file is one line. If it holds several records, set their length.";
    is_one_line.then(|| Diagnostic::doubt(Code::UnsureFraming, message))
}

/// Whether a word is several values with nothing between them, by its shape: `9` for a digit and `A` for a capital.
fn is_several_values(word: &str) -> bool {
    let shape =
        word.replace(|c: char| c.is_ascii_digit(), "9").replace(|c: char| c.is_uppercase() || "{}".contains(c), "A");
    let is_iban = shape.starts_with("AA99") && shape.len() <= 34;
    let digits = shape.matches('9').count();
    let is_long = shape.len() >= LONG_RUN && digits * 4 >= LONG_RUN * 3;
    let part = |range| word.get(range).and_then(|digits: &str| digits.parse().ok()).unwrap_or(0);
    let starts_with_date =
        (1900..2100).contains(&part(0..4)) && (1..=12).contains(&part(4..6)) && (1..=31).contains(&part(6..8));
    // With 4 or 6 more digits it may be a time.
    let follows_date = starts_with_date && shape.starts_with("9999999999999") && shape.len() != 14;
    let joins_classes = shape.contains("99999AAA") || (digits >= MANY_DIGITS && shape.contains("99999A"));
    shape.bytes().all(|sign| b"9A.,+-".contains(&sign)) && !is_iban && (is_long || follows_date || joins_classes)
}

/// For records whose fields have nothing between them, or are binary.
pub fn of_touching_fields(stretches: &Stretches, input: &Input) -> Option<Diagnostic> {
    let is_run = |word: &&str| is_several_values(word);
    let lines = stretches.head().iter().filter(|line| !line.is_blank()).take(200);
    let runs: Vec<&str> = lines.clone().filter_map(|line| line.text().as_str().split(' ').find(is_run)).collect();
    let what = match runs.first().filter(|_| runs.len() * 2 >= lines.count()) {
        _ if input.binary => "have packed or binary fields".into(),
        first => format!("have fields that touch, as in “{}”", first?.chars().take(30).collect::<String>()),
    };
    let message = format!(
        "The records {what}. Only the file’s layout can part them rightly, so use that if you have it. Without it they stay as they stand."
    );
    Some(Diagnostic::doubt(Code::Unsure, message).with_repair(Repair::GiveLayout))
}

/// Puts the doubts about fields last, and counts all but the first few. One about a line is never left out.
pub fn shortened(doubts: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let (mut of_fields, others): (Vec<Diagnostic>, Vec<Diagnostic>) =
        doubts.into_iter().partition(|doubt| doubt.place.field.is_some());
    if of_fields.len() > FIELDS + 1 {
        let rest = of_fields.split_off(FIELDS).len();
        of_fields.push(Diagnostic::doubt(
            Code::UnsureField,
            format!("There are {rest} more doubts of this sort. Check each field that is still text."),
        ));
    }
    [others, of_fields].concat()
}
