//! Where a command's mapping comes from: a file, a layout that is imported on the way, or a guess.

use std::path::Path;

use fanfold_engine::{Sample, import};
use fanfold_mapping::{Mapping, limits};
use fanfold_protocol::{Diagnostic, DiagnosticKind, Hint, Imported};

use crate::hints;
use crate::report::{host_error, in_options, say};
use crate::sources::{Source, check_not_unmarked_utf16, document, name_of};

struct Found {
    mapping: Mapping,
    /// Whether the data had a say in it.
    is_from_data: bool,
}

/// How to guess, where there is no mapping.
#[derive(Default)]
pub struct Guessing {
    pub hints: Vec<Hint>,
    /// Whether an unsure guess is a failure. Otherwise its questions are only told.
    pub must_be_sure: bool,
}

/// The mapping or layout in the file at `path`, or else a guess. The first source is the evidence.
pub fn for_sources(path: Option<&Path>, sources: &mut [Source], guessing: &Guessing) -> Result<Mapping, Diagnostic> {
    let found = match path {
        Some(_) if !guessing.hints.is_empty() => {
            return Err(Diagnostic::mapping("hints are for the guess, so they cannot go with a mapping"));
        }
        Some(path) => find(path, sources.first_mut(), None)?,
        None => {
            let guess = fanfold_engine::guess_with(&sources[0].sample()?, &guessing.hints)
                .map_err(|error| error.in_file(&sources[0].name))?;
            match &guess.questions[..] {
                [] => {}
                questions if guessing.must_be_sure => return Err(hints::unsure(questions).in_file(&sources[0].name)),
                questions => say(format_args!("note: the guess is unsure.{}", hints::listed(questions))),
            }
            guess.doubts.iter().for_each(|doubt| say(format_args!("note: {}", doubt.worded(in_options))));
            Found { mapping: guess.mapping, is_from_data: true }
        }
    };
    if let [first, later @ ..] = sources
        && found.is_from_data
        && found.mapping.input.lines_set_aside() > 0
    {
        check_headings(&found.mapping, &first.sample()?, later)?;
    }
    Ok(found.mapping)
}

/// A heading that was guessed in the first file would take a row from a later one that has none.
fn check_headings(mapping: &Mapping, first: &Sample, later: &[Source]) -> Result<(), Diagnostic> {
    let first_line = first.head().split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    for path in later.iter().filter(|source| source.size > Some(0)).filter_map(|source| source.path.as_deref()) {
        let mut source = Source::file(path)?;
        let sample = source.sample()?;
        let has_same_names = mapping.input.lines_set_aside() == 1 && sample.head().starts_with(first_line);
        if !has_same_names && fanfold_engine::would_lose_rows(mapping, &sample) {
            let message = "it lacks the heading that the first file has, so a row would be lost. Convert it by itself, or give a mapping with -m.";
            return Err(Diagnostic::new(DiagnosticKind::Data, message).in_file(&source.name));
        }
    }
    Ok(())
}

/// The mapping at `path`, or that of the layout there. `data` supplies what a layout leaves unsaid,
/// and `reading` chooses among its readings, from 1.
pub fn read(path: &Path, data: Option<&mut Source>, reading: Option<usize>) -> Result<Mapping, Diagnostic> {
    find(path, data, reading).map(|found| found.mapping)
}

fn find(path: &Path, data: Option<&mut Source>, reading: Option<usize>) -> Result<Found, Diagnostic> {
    let name = name_of(path);
    let bytes = document(path, limits::MAPPING_BYTES)
        .map_err(|error| host_error(format_args!("read the mapping {name}"), error))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let is_json = text.trim_start().starts_with('{') || path.extension().is_some_and(|extension| extension == "json");
    let mapping = if is_json {
        check_not_unmarked_utf16(&bytes).map_err(|error| error.in_file(&name))?;
        Mapping::from_json(&text).and_then(|mapping| {
            if malformed {
                Err(Diagnostic::mapping("the mapping is not UTF-8. Save it as UTF-8."))
            } else {
                Ok(mapping)
            }
        })
    } else {
        let sample = data.map(Source::sample).transpose()?;
        import(&fanfold_engine::layout_text(&bytes), sample.as_ref())
            .and_then(|imported| chosen(imported, reading, path))
    };
    mapping.map(|mapping| Found { mapping, is_from_data: !is_json }).map_err(|error| error.in_file(&name))
}

fn chosen(
    Imported { kind, mut readings, .. }: Imported,
    reading: Option<usize>,
    path: &Path,
) -> Result<Mapping, Diagnostic> {
    let count = readings.len();
    match reading.or((count == 1).then_some(1)) {
        Some(number) if (1..=count).contains(&number) => {
            let (_, mapping) = readings.swap_remove(number - 1);
            mapping.notes.lines().for_each(|note| say(format_args!("note: {note}")));
            Ok(mapping)
        }
        Some(number) => Err(Diagnostic::mapping(format!("there is no reading {number}; the {kind} has {count}"))),
        None => {
            let list: String =
                (1..).zip(&readings).map(|(number, (label, _))| format!("\n  {number}: {label}")).collect();
            Err(Diagnostic::mapping(format!(
                "the {kind} can be read in {count} ways:{list}\nChoose one with: fanfold import {} --data FILE --reading N > mapping.json",
                path.display()
            )))
        }
    }
}
