//! COBOL's reference formats: which part of each line is code, and its words.

use fanfold_protocol::Diagnostic;

use crate::tokens::Token;
use crate::wording::fault;

const SEQUENCE_AREA: usize = 6;
const RIGHT_MARGIN: usize = 72;
const TAB_SIZE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum SourceForm {
    Free,
    /// Columns 1 to 6 hold a sequence number, and 7 an indicator.
    Fixed,
    /// As `Fixed`, and what stands past column 72 is no code either.
    Cards,
}

/// A sequence number or a picture may start with `$` too.
fn is_directive(line: &str) -> bool {
    let word = line.trim_start().strip_prefix('$').and_then(|rest| rest.split_whitespace().next());
    let known = ["set", "if", "else", "end", "display", "xfd", "region", "end-region"];
    word.is_some_and(|word| known.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

/// Each line's number and code, with continued lines joined to theirs.
pub fn code(text: &str, form: SourceForm) -> Result<Vec<(u64, String)>, Diagnostic> {
    let mut lines: Vec<(u64, String)> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let mut columns: Vec<char> = Vec::new();
        for character in line.chars() {
            match character {
                '\t' => columns.resize((columns.len() + 1).next_multiple_of(TAB_SIZE), ' '),
                other => columns.push(other),
            }
        }
        if form == SourceForm::Cards {
            columns.truncate(RIGHT_MARGIN);
        }
        let margin = if form == SourceForm::Free { 0 } else { SEQUENCE_AREA };
        let code: String = columns.iter().skip(margin).collect();
        let is_comment = code.trim_start().starts_with(['*', '/'])
            || line.trim_start().starts_with('*')
            || is_directive(line)
            || code.trim_start().starts_with(">>");
        if is_comment || code.trim().is_empty() || (form != SourceForm::Free && code.starts_with(['D', 'd'])) {
            continue;
        }
        let continued = code
            .trim_start()
            .strip_prefix('-')
            .filter(|_| columns.iter().skip(margin).take_while(|c| **c == ' ').count() + margin == SEQUENCE_AREA);
        match (continued, lines.last_mut()) {
            (Some(rest), Some((_, above))) => {
                above.truncate(above.trim_end().len());
                *above += rest.trim_start().strip_prefix(['"', '\'']).unwrap_or(rest.trim_start());
            }
            _ if form != SourceForm::Free && !code.starts_with(' ') => {
                return Err(fault(number, "column 7 may hold only *, / or -, and entries start in column 8"));
            }
            _ => lines.push((number, code)),
        }
    }
    Ok(lines)
}

/// The point that ends an entry is a token of its own.
pub fn words(lines: &[(u64, String)]) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for (line, code) in lines {
        let mut push = |text, quoted| tokens.push(Token { text, line: *line, quoted });
        let mut rest = code.trim_start();
        while !rest.is_empty() && !rest.starts_with("*>") {
            let end = rest.find(|c: char| c.is_whitespace() || c == '"' || c == '\'').unwrap_or(rest.len());
            let (word, after) = rest.split_at(end);
            rest = after;
            if let Some(quote) = after.chars().next().filter(|c| !c.is_whitespace()) {
                let close = after[1..].find(quote).map_or(after.len(), |at| at + 1);
                // A prefix, as in X'00', makes it no text that a record could be known by.
                push(if word.is_empty() { &after[1..close] } else { word }, word.is_empty());
                rest = after.get(close + 1..).unwrap_or("");
            } else {
                let bare = word.strip_suffix(['.', ',', ';']).unwrap_or(word);
                if !bare.is_empty() {
                    push(bare, false);
                }
                if word.ends_with('.') {
                    push(".", false);
                }
            }
            rest = rest.trim_start();
        }
    }
    // DCLGEN declares the table in SQL before its record.
    let mut is_in_sql = false;
    let starts = Vec::from_iter(tokens.windows(2).map(|two| two[0].is("exec") && two[1].is("sql")));
    let mut starts = starts.into_iter();
    tokens.retain(|token| {
        let is_sql = starts.next() == Some(true) || is_in_sql;
        is_in_sql = is_sql && !token.is("end-exec");
        !is_sql && !token.is_any(&["eject", "skip1", "skip2", "skip3"])
    });
    tokens
}
