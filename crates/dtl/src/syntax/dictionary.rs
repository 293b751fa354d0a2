//! `/DATADICTIONARY`: the layouts, values and conditions of another file.

use fanfold_protocol::Diagnostic;

use super::cursor::Cursor;
use super::expression::Expression;
use super::task::Layout;
use super::tokens::{Name, Token, tokens};
use super::variables::expand_texts;
use crate::diagnostics::refusal;
use crate::limits::TASK_BYTES;
use crate::surroundings::Surroundings;

#[derive(Default)]
pub struct Dictionary {
    pub layouts: Vec<Layout>,
    pub definitions: Vec<(Name, Expression)>,
}

impl Cursor {
    /// All that it gives has this option's line, since a task's errors name lines of the task.
    pub fn dictionary(&mut self, surroundings: Surroundings) -> Result<Dictionary, Diagnostic> {
        let (line, written) = (self.last_line(), self.raw("a path")?);
        let path = self.path(&written, surroundings.variable)?;
        self.one_of(&["DMEXPRESS"])?;
        let within = |error: Diagnostic| {
            let place = error.place.line.map(|own| format!("in {path}, line {own}: ")).unwrap_or_default();
            refusal(line, format!("/DATADICTIONARY: {place}{}", error.message))
        };
        let text = (surroundings.dictionary)(&path).map_err(within)?;
        if text.len() > TASK_BYTES {
            return Err(self.refusal(format_args!("{path} may hold at most {TASK_BYTES} bytes.")));
        }
        let mut tokens = tokens(&text).map_err(within)?;
        expand_texts(&mut tokens, surroundings.variable);
        read(tokens.clone()).map_err(within)?;
        let mut dictionary = read(tokens.into_iter().map(|(token, _)| (token, line)).collect())?;

        if self.take("INCLUDE") {
            self.expect("LAYOUTS")?;
            dictionary.definitions.clear();
            if !self.take("ALL") {
                let names = self.expect("(").and_then(|()| self.list(Self::name))?;
                self.expect(")")?;
                dictionary.layouts.retain(|layout| names.iter().any(|name| name.is(&layout.name.text)));
            }
        }
        Ok(dictionary)
    }
}

/// The file may be a whole task, whose other options are passed over.
fn read(tokens: Vec<(Token, u64)>) -> Result<Dictionary, Diagnostic> {
    let (mut cursor, mut dictionary) = (Cursor::new(tokens), Dictionary::default());
    while let Some(option) = cursor.take_option() {
        match option.text.as_str() {
            "/RECORDLAYOUT" | "/DELIMITEDRECORDLAYOUT" => {
                dictionary.layouts.push(cursor.layout(!option.is("/RECORDLAYOUT"))?)
            }
            "/CONDITION" | "/VALUE" => dictionary.definitions.push((cursor.name()?, cursor.expression()?)),
            _ => cursor.pass_option(),
        }
        if !cursor.is_at_option_end() {
            return Err(cursor.unknown(&[]));
        }
    }
    Ok(dictionary)
}
