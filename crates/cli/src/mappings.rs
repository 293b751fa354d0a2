//! Where a command's mapping comes from: a file, a layout that is imported on the way, or a guess.

use std::path::{Path, PathBuf};

use fanfold_engine::{import, which_sheet};
use fanfold_mapping::{DocumentSettings, Mapping, limits};
use fanfold_protocol::{Diagnostic, Hint, Imported};
use fanfold_sources::Unpacker;

use crate::documents::DocumentOptions;
use crate::hints;
use crate::patterns;
use crate::report::{host_error, in_options, say};
use crate::sources::{Source, check_not_unmarked_utf16, name_of, read_limited};

/// How to guess, where there is no mapping.
#[derive(Default)]
pub struct GuessOptions {
    pub hints: Vec<Hint>,
    /// Whether an unsure guess is a failure. Otherwise its questions are only told.
    pub must_be_sure: bool,
    /// These hold for a mapping too.
    pub document: DocumentOptions,
}

/// The mapping or layout in the file at `path`, or else a guess. The first source is the evidence.
pub fn for_sources(
    path: Option<&Path>,
    sources: &mut [Source],
    guess_options: &GuessOptions,
) -> Result<Mapping, Diagnostic> {
    match path {
        Some(_) if !guess_options.hints.is_empty() => {
            Err(Diagnostic::mapping("hints are for the guess, so they cannot go with a mapping"))
        }
        Some(path) => read(path, sources.first_mut(), None).map(|mut mapping| {
            mapping.input.set_document(guess_options.document.applied_to(mapping.input.document()));
            mapping
        }),
        None => {
            let sample = sources[0].sample(&guess_options.document.applied_to(DocumentSettings::default()))?;
            let mut guess = fanfold_engine::guess_with(&sample, &guess_options.hints)
                .map_err(|error| error.in_file(&sources[0].name))?;
            if let Some(mut question) = which_sheet(&sample).filter(|_| guess_options.document.sheet.is_none()) {
                question.message += " Name one with --sheet.";
                guess.questions = vec![question];
            }
            match &guess.questions[..] {
                [] => {}
                questions if guess_options.must_be_sure => {
                    return Err(hints::unsure(questions).in_file(&sources[0].name));
                }
                questions => say(format_args!("note: the guess is unsure.{}", hints::listed(questions))),
            }
            guess.doubts.iter().for_each(|doubt| say(format_args!("note: {}", doubt.worded(in_options))));
            Ok(guess.mapping)
        }
    }
}

/// The `.json` files in a folder, each named after its file.
pub fn in_folder(folder: &Path) -> Result<Vec<(PathBuf, Mapping)>, Diagnostic> {
    let failed =
        |error: &dyn std::fmt::Display| host_error(format_args!("read the mappings in {}", folder.display()), error);
    let paths = patterns::matching(&folder.join("*.json")).map_err(|error| failed(&error))?;
    let named = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        read(&path, None, None).map(|mapping| (path, Mapping { name, ..mapping }))
    };
    if paths.is_empty() { Err(failed(&"it has no .json file")) } else { paths.into_iter().map(named).collect() }
}

/// The mapping at `path`, or that of the layout there. `data` supplies what a layout leaves unsaid,
/// and `reading` chooses among its readings, from 1.
pub fn read(path: &Path, data: Option<&mut Source>, reading: Option<usize>) -> Result<Mapping, Diagnostic> {
    let name = name_of(path);
    let bytes = read_limited(path, limits::MAPPING_BYTES)
        .map_err(|error| host_error(format_args!("read the mapping {name}"), error))?;
    let bytes = Unpacker::layout(&bytes).map_err(|error| error.in_file(&name))?;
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
        let sample = data.map(|data| data.sample(&DocumentSettings::default())).transpose()?;
        import(&fanfold_engine::layout_text(&bytes), sample.as_ref())
            .and_then(|imported| chosen(imported, reading, path))
    };
    mapping.map_err(|error| error.in_file(&name))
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
