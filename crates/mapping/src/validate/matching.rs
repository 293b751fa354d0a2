//! The rules for the conditions of a match.

use super::verdict::{Verdict, require, within};
use crate::limits;
use crate::matching::Match;
use crate::names::suggestion;
use crate::record::Record;

pub fn conditions(matching: &Match, open: &[&Record]) -> Verdict {
    for test in matching.conditions() {
        let texts = [&test.text, &test.mask, &test.regex];
        let textual = texts.into_iter().flatten().count();
        let tests = textual + usize::from(test.page_line.is_some()) + usize::from(!test.any.is_empty());
        require(
            tests + usize::from(test.hex.is_some()) == 1,
            "a condition needs exactly one of text, mask, regex, hex, page_line and any",
        )?;
        require(
            test.hex.is_none() || test.bytes().is_some(),
            "hex is pairs of the digits 0 to 9 and A to F, as in 00 1C",
        )?;
        require(texts.into_iter().flatten().all(|text| !text.is_empty()), "a condition's text cannot be empty")?;
        require(
            textual == 1 || ((test.start.is_none() || test.hex.is_some()) && test.field.is_none()),
            "start and field go with text, mask or regex",
        )?;
        require(
            test.field.is_none() || (test.start.is_none() && test.line == 1),
            "a condition on a field takes no start or line",
        )?;
        require(
            test.any.is_empty() || (test.line == 1 && !test.ignore_case),
            "put line and ignore_case on the conditions inside any",
        )?;
        require(test.every_pages.is_none() || test.page_line.is_some(), "every_pages needs page_line")?;
        within("start", test.start, limits::POSITION)?;
        within("line", Some(test.line), limits::RECORD_LINES)?;
        within("page_line", test.page_line, limits::POSITION)?;
        within("every_pages", test.every_pages, limits::POSITION)?;
        if let Some(wanted) = &test.field {
            let names: Vec<String> = open
                .iter()
                .flat_map(|record| {
                    record.columns().into_iter().map(|column| format!("{}.{}", record.name, column.name))
                })
                .collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            require(
                names.contains(&wanted.as_str()),
                format_args!("no ancestor has the field \"{wanted}\"; {}", suggestion(wanted, &names)),
            )?;
        }
    }
    Ok(())
}
