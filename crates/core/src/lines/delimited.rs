//! Parts a delimited line into cells, and joins the lines that a quoted cell runs over.
//!
//! General CSV parsers read anything. Here a quote that never closes, or text after a closing one, is a
//! flaw, since either may have swallowed rows; and each cell keeps its place, to be pointed at.

use fanfold_mapping::limits;
use fanfold_protocol::Diagnostic;

use super::scanner::{Ending, Scanner, Stop};
use crate::fault::{Cause, Fault};
use crate::line::{Cell, Line};

impl Scanner<'_> {
    pub fn cells(&mut self, delimiter: u8, mut ending: Ending, line: &mut Line) -> Result<(), Stop> {
        line.cells.clear();
        line.unseal();
        let (mut at, probed) = (0, self.probed.take());
        let is_padding = |byte: &&u8| **byte == b' ' && delimiter != b' ';
        while at <= line.text.len() {
            let opening = at + line.text[at..].iter().take_while(is_padding).count();
            let is_quoted = !self.input.unquoted && line.text.get(opening) == Some(&b'"');
            let closing = if is_quoted { self.closing_quote(opening, &mut ending, line)? } else { None };
            let from = closing.map_or(if is_quoted { line.text.len() } else { at }, |closing| closing + 1);
            let end = from + line.text[from..].iter().take_while(|&&byte| byte != delimiter).count();
            let closes_cell = closing.is_some() && line.text[from..end].iter().all(|byte| is_padding(&byte));
            if is_quoted && !closes_cell {
                let position = line.position(opening);
                line.flaw.get_or_insert_with(|| Box::new(Fault::new(Cause::LooseQuote).at(position..position + 1)));
            }
            let text = closing.filter(|_| closes_cell).map_or(at..end, |closing| opening + 1..closing);
            line.cells.push(Cell { text, is_quoted: closes_cell });
            at = end + 1;
        }
        line.seal();
        self.probed = probed;
        Ok(())
    }

    /// The offset of the quote that ends a cell, for which lines are added as needed. None if the file ends first.
    fn closing_quote(&mut self, opening: usize, ending: &mut Ending, line: &mut Line) -> Result<Option<usize>, Stop> {
        let (mut at, mut next) = (opening + 1, Line::default());
        loop {
            match line.text[at..] {
                [b'"', b'"', ..] => at += 2,
                [b'"', ..] => return Ok(Some(at)),
                [_, ..] => at += 1,
                [] if line.text.len() > limits::LINE_BYTES => {
                    let message =
                        format!("a quote is still open after {} bytes. Close it, or take it away.", limits::LINE_BYTES);
                    return Err(Diagnostic::data(line.number, message).into());
                }
                [] => {
                    let after_form_feed = *ending == Ending::FormFeed;
                    *ending = match self.line(&mut next) {
                        Err(Stop::End) => return Ok(None),
                        other => other?,
                    };
                    line.push(if after_form_feed { '\x0C' } else { '\n' }, 1);
                    let shifted = |flaw: Box<Fault>| {
                        Box::new(
                            Fault::new(flaw.cause)
                                .at(line.width + flaw.positions.start..line.width + flaw.positions.end),
                        )
                    };
                    line.flaw = line.flaw.take().or(next.flaw.take().map(shifted));
                    next.text().as_str().chars().for_each(|character| line.push(character, 1));
                }
            }
        }
    }
}
