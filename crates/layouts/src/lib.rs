//! Mappings from the layouts that people already have, and layouts from mappings.
//!
//! A layout seldom says all that a mapping needs, and can often be read in several ways. So the reader of each language
//! decides nothing that it cannot know: it gives a draft for each way. `framing` adds how the file's bytes become
//! records, `settling` fills in what else the data can tell, and `choosing` keeps the drafts that the data does not
//! speak against. If several are left, a person chooses.
//!
//! The fault to fear is a wrong table that looks right, since almost any bytes read as something. So what is assumed
//! gets a note, and `misfits` refuses a layout that only seems to fit. Languages are tried in order, and a table of
//! fields last: a `recognises` that is loosened takes texts away from those after it.
//!
//! ```
//! let copybook = "
//!     01 SALE.
//!        05 SHOP    PIC X(4).
//!        05 AMOUNT  PIC 9(4)V99.
//! ";
//! let imported = fanfold_layouts::import(copybook, None)?;
//! assert_eq!(imported.kind, "COBOL copybook");
//!
//! let (_, mapping) = &imported.readings[0];
//! let amount = &mapping.records[0].fields[1];
//! assert_eq!((amount.name.as_str(), amount.range()), ("AMOUNT", Some(4..10)));
//! assert_eq!(amount.notation.implied_decimals, Some(2));
//! # Ok::<(), fanfold_protocol::Diagnostic>(())
//! ```

mod choosing;
mod cobol;
mod conditions;
mod datastage;
mod draft;
mod export;
mod field_list;
mod framing;
mod mending;
mod misfits;
mod notation;
mod own_lengths;
mod sas;
mod selection;
mod settling;
mod setup;
mod spss;
mod stata;
mod stored_numbers;
mod table;
mod tokens;
mod tried_sample;
mod wording;

use fanfold_core::{Line, LineReader, Next};
use fanfold_discover::{Sample, Trial};
use fanfold_mapping::{Input, Mapping, limits};
use fanfold_protocol::{Diagnostic, Imported};

pub use export::{printable, schema_csv};

use draft::Draft;
use framing::Framer;

const MOST_LINES: usize = 500_000;

struct Language {
    name: &'static str,
    recognises: fn(&str) -> bool,
    read: fn(&str, &Framer) -> Result<Vec<Draft>, Diagnostic>,
}

const SCHEMA: &str = "Fanfold schema";

const LANGUAGES: [Language; 6] = [
    Language { name: SCHEMA, recognises: export::recognises, read: |text, framer| framer.frame(export::read(text)?) },
    Language {
        name: "DataStage schema",
        recognises: datastage::recognises,
        read: |text, framer| framer.frame(datastage::read(text)?),
    },
    Language {
        name: "Stata dictionary",
        recognises: stata::recognises,
        read: |text, framer| framer.frame(stata::read(text)?),
    },
    Language {
        name: "SPSS DATA LIST",
        recognises: spss::recognises,
        read: |text, framer| framer.frame(spss::read(text)?),
    },
    Language {
        name: "SAS INPUT statement",
        recognises: sas::recognises,
        read: |text, framer| framer.frame(sas::read(text)?),
    },
    Language { name: "COBOL copybook", recognises: cobol::recognises, read: cobol::read },
];

/// Whether the text is surely a layout, even a faulty one, and not data. [`import`] also takes
/// tables that could be either, such as widths alone.
pub fn is_layout(text: &str) -> bool {
    tidied(text)
        .is_ok_and(|text| LANGUAGES.iter().any(|language| (language.recognises)(&text)) || table::recognises(&text))
}

/// Reads a layout of any kind. What it leaves unsaid comes from `data`.
pub fn import(text: &str, data: Option<&Sample>) -> Result<Imported, Diagnostic> {
    let text = tidied(text)?;
    let framer = Framer::new(data);
    let language = LANGUAGES.iter().find(|language| (language.recognises)(&text));
    let (kind, drafts) = match language.map(|language| (language.name, (language.read)(&text, &framer))) {
        Some((name, Ok(drafts))) => (name, drafts),
        // A table may quote a language, as in a column of pictures. But read as a table, a schema would lose its settings.
        Some((name, Err(error))) if name == SCHEMA || !table::recognises(&text) => return Err(error),
        _ => table::read(&text, &framer).and_then(|(name, drafts)| Ok((name, framer.frame(drafts)?)))?,
    };
    let drafts = choosing::choose(drafts, data)?;
    let mut notes = Vec::new();
    for (number, draft) in (1..).zip(&drafts) {
        for note in &draft.notes {
            let is_shared = drafts.iter().all(|other| other.notes.contains(note));
            let note = if is_shared { note.clone() } else { format!("Reading {number}: {note}") };
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
    Ok(Imported {
        kind: kind.into(),
        readings: drafts.into_iter().map(|draft| (draft.label, draft.mapping)).collect(),
        notes,
    })
}

/// Reads the layout of one line type of a mapping. Only the lines that it takes are the data.
pub fn import_for_record_type(
    text: &str,
    data: &Sample,
    mapping: &Mapping,
    record_type: usize,
) -> Result<Imported, Diagnostic> {
    let (trial, input) = (Trial::new(mapping, data).unwrap_or_default(), mapping.settled_input());
    let stretches = data.lines(&input);
    let own =
        trial.taken_among(stretches.head()).filter(|(taken, _)| taken.record_type == record_type && !input.binary);
    let lines: String = own.map(|(_, line)| format!("{}\n", line.text().as_str())).collect();
    let imported = import(text, Some(&Sample::of(lines.as_bytes())).filter(|_| !lines.is_empty()))?;
    if imported.readings.iter().any(|(_, mapping)| mapping.record_types().len() > 1) {
        return Err(Diagnostic::mapping(
            "it has several record types. Take one of its tables, or use it for the whole file.",
        ));
    }
    Ok(imported)
}

/// The text of a layout's file, which may come from Windows or straight from a mainframe.
pub fn layout_text(bytes: &[u8]) -> String {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
        return text.into();
    }
    let sample = Sample::of(bytes);
    let input = Input { tab_size: Some(1), ..fanfold_discover::framing::find(&sample).input };
    let Ok(mut reader) = LineReader::new(&input) else { return String::new() };
    reader.feed(bytes);
    reader.finish();
    let (mut line, mut text) = (Line::default(), String::new());
    while reader.next(&mut line) == Ok(Next::Line) {
        text.extend([line.text().as_str(), "\n"]);
    }
    text
}

/// With one sort of line end, and without what editors and PDFs leave in a text unseen.
fn tidied(text: &str) -> Result<String, Diagnostic> {
    if text.len() > limits::MAPPING_BYTES {
        return Err(Diagnostic::mapping(format!("a layout may hold at most {} bytes", limits::MAPPING_BYTES)));
    }
    if text.lines().nth(MOST_LINES).is_some() || text.split('\r').nth(MOST_LINES).is_some() {
        return Err(Diagnostic::mapping(format!("a layout may have at most {MOST_LINES} lines")));
    }
    let plain = |character: char| match character {
        '\u{FEFF}' | '\u{200B}' | '\x1A' | '\x0C' | '\0' => None,
        '０'..='９' => char::from_digit(u32::from(character) - u32::from('０'), 10),
        '\r' | '\u{85}' => Some('\n'),
        '\u{A0}' | '\u{202F}' | '\u{3000}' => Some(' '),
        '\u{2010}'..='\u{2014}' | '−' | '－' => Some('-'),
        other => Some(other),
    };
    Ok(text.replace("\r\n", "\n").chars().filter_map(plain).collect())
}
