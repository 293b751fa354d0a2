//! What a do-file goes on to do with the data that it has read: the rows that it chooses, and the values that it divides.

use std::cmp::Ordering;

use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{Computed, Field, Step, limits};
use fanfold_protocol::Diagnostic;

use crate::conditions::Variables;
use crate::notation::printed;
use crate::selection::RowChoice;
use crate::setup::Extras;
use crate::tokens::{Cursor, Token};
use crate::wording::fault;

/// After these, the commands are about other data or are not run.
const ENDINGS: [&str; 7] = ["use", "infix", "infile", "insheet", "import", "clear", "exit"];
/// After these, a name may stand for other values.
const RESHAPINGS: [&str; 6] = ["merge", "append", "collapse", "reshape", "rename", "preserve"];

/// `cursor` stands just after the variables.
pub fn follow<'a>(
    text: &str,
    tokens: &[Token],
    cursor: &Cursor<'a>,
    fields: &mut [Field],
) -> Result<Extras<'a>, Diagnostic> {
    let (mut extras, using) = (Extras::default(), cursor.line);
    extras.selection.missing = Some(Ordering::Greater);
    let (mut divisions, mut changed, mut depth, mut is_reshaped, mut has_ended) =
        (Vec::new(), Vec::new(), 0, false, false);
    for statement in statements(text, tokens, cursor.rest) {
        let (line, command) =
            (statement[0].line, statement.iter().find(|word| !word.is_any(&["quietly", "qui", "capture"])));
        let is = |commands: &[&str]| line > using && command.is_some_and(|command| command.is_any(commands));
        if let Some(choice) = choice(statement, line == using) {
            extras.selection.add(line, choice);
        } else if let Some(division) = division(statement).filter(|_| !has_ended) {
            let mut named = division.condition.iter().chain([&division.name]);
            if depth > 0 || is_reshaped || named.any(|word| changed.contains(&word.text)) {
                return Err(unknown_rows(division.name));
            }
            divisions.push(Division { choices_before: extras.selection.choices.len(), ..division });
        } else if let Some(at) =
            statement.iter().take(2).position(|word| word.is_any(&["replace", "recode", "mvdecode"]))
        {
            extras.change_values(line);
            changed.extend(statement[at + 1..].iter().take_while(|word| word.is_name()).map(|word| word.text));
        }
        let opens = statement.last().is_some_and(|last| last.is("{"));
        // A block that only silences its commands runs them all.
        let is_silencing = opens && command.is_some_and(|command| command.is("{")) && depth == 0;
        depth = (depth + u32::from(opens && !is_silencing)).saturating_sub(statement[0].is("}").into());
        (is_reshaped, has_ended) = (is_reshaped || is(&RESHAPINGS), has_ended || is(&ENDINGS));
        extras.selection.may_differ_from_file |= is_reshaped || has_ended || opens || is(&["save", "sort", "gsort"]);
    }
    extras.selection.steps = divided(fields, &divisions)?;
    Ok(extras)
}

fn unknown_rows(name: Token) -> Diagnostic {
    let what = format!("it is not understood for which rows, or from which values, “{}” is divided", name.text);
    fault(name.line, what + "; take the statement out, and add a compute step")
}

/// The statements among the last tokens. One ends with its line, unless that goes on, or at `;` after `#delimit ;`.
fn statements<'a>(text: &str, all: &[Token], last: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let (lines, mut goes_on, mut is_in_comment) = (Vec::from_iter(text.lines()), Vec::new(), false);
    for line in &lines {
        is_in_comment = line.rfind("/*").max(line.rfind("*/")).map_or(is_in_comment, |at| line[at..].starts_with("/*"));
        goes_on.push(is_in_comment || line.contains("///"));
    }
    let delimits = |tokens: &[Token]| match tokens {
        [mark, word, end, ..] if mark.is("#") && "delimit".starts_with(word.text) => Some(end.is(";")),
        _ => None,
    };
    let mut ends_at_semicolon = (0..all.len() - last.len()).rev().find_map(|at| delimits(&all[at..])).unwrap_or(false);
    let (mut found, mut rest) = (Vec::new(), last);
    while !rest.is_empty() {
        let is_joined = |pair: &[Token]| (pair[0].line..pair[1].line).all(|line| goes_on[line as usize - 1]);
        let length = match delimits(rest) {
            Some(is_semicolon) => {
                (ends_at_semicolon, rest) = (is_semicolon, &rest[3..]);
                continue;
            }
            None if ends_at_semicolon => rest.iter().position(|token| token.is(";")).unwrap_or(rest.len()),
            None => 1 + rest.windows(2).take_while(|pair| is_joined(pair)).count(),
        };
        // A comment that starts with a star runs to the semicolon too.
        let before = all.len().checked_sub(rest.len() + 1).map_or(0, |before| all[before].line as usize);
        let above = lines.get(before..rest[0].line as usize - 1).unwrap_or_default();
        let comment = above.iter().rfind(|line| line.trim_start().starts_with('*'));
        let is_comment = ends_at_semicolon && comment.is_some_and(|comment| !comment.contains(';'));
        if length > 0 && !is_comment {
            found.push(&rest[..length]);
        }
        rest = rest.get(length + usize::from(ends_at_semicolon)..).unwrap_or_default();
    }
    found
}

/// How a statement chooses rows, if it does. `names_file` says that it is what follows `using`.
fn choice<'a>(statement: &'a [Token<'a>], names_file: bool) -> Option<RowChoice<'a>> {
    let statement = if statement[0].is_any(&["quietly", "qui"]) { &statement[1..] } else { statement };
    let Some(at) = statement.iter().position(|word| word.is_any(&["if", "in"])) else {
        return statement.first()?.is_any(&["sample", "duplicates"]).then_some(RowChoice::Other);
    };
    let keeps = match &statement[..at] {
        _ if names_file => true,
        [command] if command.is_any(&["keep", "drop"]) => command.is("keep"),
        before if before.last().is_none_or(|word| word.is_any(&["keep", "drop"])) => return Some(RowChoice::Other),
        _ => return None,
    };
    let before_options = statement[at + 1..].split(|word| word.is(",")).next()?;
    Some(match (statement[at].is("if"), before_options) {
        (true, condition) if keeps => RowChoice::KeepIf(condition),
        (true, condition) => RowChoice::DropIf(condition),
        (false, [first, slash, last]) if keeps && first.is_any(&["1", "f"]) && slash.is("/") => {
            last.number().map_or(RowChoice::Other, RowChoice::First)
        }
        _ => RowChoice::Other,
    })
}

/// `infix` has no implied decimals, so do-files follow it with `replace weight = weight / 100`.
struct Division<'a> {
    name: Token<'a>,
    zeros: usize,
    condition: &'a [Token<'a>],
    choices_before: usize,
}

fn division<'a>(statement: &'a [Token<'a>]) -> Option<Division<'a>> {
    let at = statement.iter().take(3).position(|word| word.is("replace"))?;
    let [name, equals, again, slash, divisor, condition @ ..] = &statement[at + 1..] else { return None };
    let zeros = divisor.text.strip_prefix('1').filter(|zeros| zeros.bytes().all(|digit| digit == b'0'))?.len();
    let is_plain =
        condition.first().is_none_or(|word| word.is_any(&["if", "in"])) && (1..=limits::DIGITS).contains(&zeros);
    (is_plain && equals.is("=") && again.text == name.text && slash.is("/")).then_some(Division {
        name: *name,
        zeros,
        condition,
        choices_before: 0,
    })
}

/// The steps that divide, each with the number of choices of rows that come before it.
fn divided(fields: &mut [Field], divisions: &[Division]) -> Result<Vec<(usize, Step)>, Diagnostic> {
    let mut steps = Vec::new();
    for &Division { name, zeros, condition, choices_before } in divisions {
        let Some(place) = fields.iter().position(|field| field.name == name.text && field.field_type.is_number())
        else {
            continue;
        };
        // A survey may have more weights than a mapping has steps. Their digits have no point.
        let is_whole = fields[place].field_type.is_exact() && fields[place].notation.implied_decimals.is_none();
        if divisions.len() > limits::STEPS / 2 && condition.is_empty() && choices_before == 0 && is_whole {
            fields[place] = fields[place].read_as(&printed(zeros as u32));
            continue;
        }
        let column = quoted_name(name.text);
        let quotient = format!("{column} * 0.{:0>zeros$}", 1);
        let value = match condition.split_first() {
            None => quotient,
            Some((word, condition)) => {
                let variables = Variables { fields, missing: Some(Ordering::Greater) };
                let test =
                    variables.translate(condition).filter(|_| word.is("if")).ok_or_else(|| unknown_rows(name))?;
                format!("CASE WHEN {test} THEN {quotient} ELSE {column} END")
            }
        };
        steps.push((choices_before, Step::Compute(Computed { name: name.text.into(), value })));
    }
    Ok(steps)
}
