//! COBOL copybooks.
//!
//! `source` finds the words, `entries` makes a tree of items, and `storage` gives each its place. `redefines` decides
//! what to make of items that share their positions, and `records` builds the record types. Sizes and byte orders
//! depend on the compiler, which a copybook does not name, so the items are placed anew for each dialect and framing.

mod codes;
mod entries;
mod lengths;
mod national;
mod picture;
mod records;
mod redefines;
mod source;
mod special_names;
mod storage;
mod view_tests;

use fanfold_core::{Line, Standing};
use fanfold_mapping::{ByteOrder, Input};
use fanfold_protocol::Diagnostic;

pub use picture::Picture;

use crate::draft::Draft;
use crate::framing::{Framer, Framing, is_ebcdic};
use entries::Item;
use source::SourceForm;
use storage::{Area, Dialect, Node, Placer};

/// Of those that make up one reading. Its notes have them all.
const SHOWN_ANSWERS: usize = 4;
/// How far from `PIC` an entry's level number and its picture are looked for.
const NEARBY_WORDS: usize = 12;

/// Whether some entry has a level number and a picture, or is followed by a `COPY`.
pub fn recognises(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_level = |word: &&str| word.len() <= 2 && matches!(word.parse(), Ok(1..=49));
    let is_entry = |at: usize| {
        let (before, after) =
            (&words[at.saturating_sub(NEARBY_WORDS)..at], &words[at + 1..words.len().min(at + NEARBY_WORDS)]);
        let picture = after.iter().find(|word| !word.eq_ignore_ascii_case("is"));
        let is_picture = picture.is_some_and(|word| {
            word.starts_with(|c: char| "XA9SVPZN*+-$".contains(c.to_ascii_uppercase()))
                && Picture::parse(word.split(['(', '.']).next().unwrap_or("")).is_ok()
        });
        is_picture
            && before.iter().any(is_level)
            && picture.is_some_and(|word| word.contains(['9', '(', '.']) || word.starts_with('X'))
    };
    // A sequence number may stand between the group's name and the next line's first word.
    let is_copy = |run: &[&str]| {
        let is_group = run[0].starts_with('0') && is_level(&run[0]) && run[1].ends_with('.');
        is_group && run[2..].iter().any(|word| word.eq_ignore_ascii_case("copy"))
    };
    words.windows(4).any(is_copy)
        || (0..words.len())
            .any(|at| ["pic", "picture"].iter().any(|word| words[at].eq_ignore_ascii_case(word)) && is_entry(at))
}

/// Nothing in a copybook names its form, so each is tried. The fault to report is the one found furthest in.
fn parse(text: &str) -> Result<(Vec<Item>, Vec<String>), Diagnostic> {
    let mut faults = Vec::new();
    for form in [SourceForm::Free, SourceForm::Fixed, SourceForm::Cards] {
        let mut notes = Vec::new();
        match source::code(text, form).and_then(|code| entries::records(&source::words(&code), &mut notes)) {
            Ok(records) => return Ok((records, notes)),
            Err(fault) => faults.push((fault, form == SourceForm::Free || source::code(text, form).is_ok())),
        }
    }
    let furthest = faults.into_iter().rev().max_by_key(|(fault, has_form)| (*has_form, fault.place.line));
    Err(furthest.expect("there are three forms").0)
}

pub fn read(text: &str, framer: &Framer) -> Result<Vec<Draft>, Diagnostic> {
    let (items, notes) = parse(text)?;
    let mut drafts = Vec::new();
    let mut sizes = Vec::new();
    for is_tight in [false, true] {
        let placer = |dialect| Placer { dialect, notes: notes.clone() };
        let mainframe = Dialect { is_tight, is_mainframe: true, double_bytes: None };
        let shape = placer(mainframe).records(&items)?;
        let length = shape.extent().end;
        if is_tight && (framer.data.is_none() || sizes.contains(&length)) {
            break;
        }
        sizes.push(length);
        let stated = Input { binary: shape.views.iter().any(Node::is_binary), ..Input::default() };
        let mut own = lengths::own_lengths(&shape);
        own.fields.extend(
            lengths::own_lengths(&placer(Dialect { is_mainframe: false, ..mainframe }).records(&items)?).fields,
        );
        for mut framing in framer.framings(&stated, length, &own) {
            let is_mainframe = is_ebcdic(&framing.input);
            let double_bytes =
                framer.data.and_then(|sample| national::encoding(&shape, sample, &framing.input, is_mainframe));
            if let Some(sample) = framer.data.filter(|_| double_bytes == Some(national::KANJI)) {
                framing.recode(national::page_beside_kanji(&shape, sample, &framing.input));
            }
            let mut placer = placer(Dialect { is_tight, is_mainframe, double_bytes });
            let records = placer.records(&items)?;
            let mut readings = records.views.iter().flat_map(Node::leaves).map(|(_, reading)| reading);
            if readings.any(|reading| reading.notation.byte_order == ByteOrder::Little && reading.field_type.is_exact())
            {
                placer.notes.push(
                    "The file is not EBCDIC, so COMP-5 is read with its low byte first, as a PC writes it.".into(),
                );
            }
            for mut draft in drafts_under(&framing, &records, framer)? {
                for notes in draft.others.iter_mut().map(|other| &mut other.notes).chain([&mut draft.notes]) {
                    notes.splice(..0, placer.notes.iter().cloned());
                }
                if is_tight {
                    (draft.label, draft.is_fallback) =
                        ("binary items in as few bytes as hold them, as Micro Focus stores them".into(), true);
                }
                drafts.push(framing.apply(draft));
            }
        }
    }
    Ok(drafts)
}

/// One draft, or with DEPENDING ON one for each way to store the occurrences that are not used.
fn drafts_under(framing: &Framing, records: &Area, framer: &Framer) -> Result<Vec<Draft>, Diagnostic> {
    let nodes: Vec<&Node> = records.views.iter().flat_map(|record| record.nodes(&|_| true)).collect();
    let counted: Vec<&&Node> = nodes.iter().filter(|node| !node.item.counter.is_empty()).collect();
    let has_views =
        records.views.len() > 1 || nodes.iter().flat_map(|node| &node.areas).any(|area| area.views.len() > 1);
    let input = framing.input.settled();
    let stretches =
        framer.data.filter(|_| has_views || !counted.is_empty()).map(|sample| sample.lines(&input)).unwrap_or_default();
    let is_evidence = |line: &&Line| line.standing == Standing::Body && line.flaw.is_none() && !line.is_blank();
    let lines: Vec<&Line> = stretches.lines().filter(is_evidence).collect();
    let fixed_part = counted.iter().map(|node| node.range.start).min().unwrap_or(u32::MAX);
    let reading = |place| {
        redefines::reading(records, view_tests::SampleRecords { lines: &lines, input: &input }, fixed_part, place)
    };
    let usual = reading(None);
    let others: Vec<_> = (0..usual.choices).map(|place| reading(Some(place))).collect();

    let length = records.extent().end;
    let draft = |is_compact: bool, label: &str| -> Result<Draft, Diagnostic> {
        let of_reading = |reading: &redefines::Reading| {
            let records = records::build(records, &reading.record_types, is_compact)?;
            let answer = reading.answers[..reading.answers.len().min(SHOWN_ANSWERS)].join("; ");
            Ok(Draft {
                label: label.into(),
                answer,
                length,
                ..Draft::new(Input::default(), records, reading.notes.clone())
            })
        };
        Ok(Draft { others: others.iter().map(of_reading).collect::<Result<_, Diagnostic>>()?, ..of_reading(&usual)? })
    };
    if counted.is_empty() {
        return Ok(vec![draft(false, "")?]);
    }
    let mut compact = draft(true, "only the used occurrences are stored")?;
    let mut padded = draft(false, "all occurrences are stored, used or not")?;
    // With nothing after the occurrences, both give the same values, and differ only in what they reject.
    let is_last = |node: &&&Node| {
        nodes.iter().all(|other| {
            other.range.start < node.extent().end
                && (other.item.times.is_none()
                    || other.range.start >= node.range.start
                    || other.extent().end <= node.range.start)
        })
    };
    if counted.iter().all(is_last) {
        let unlikely = if framing.input.record_length.is_some() { &mut compact } else { &mut padded };
        unlikely.is_fallback = true;
    } else if !has_views {
        // Records that end before the room for all occurrences does would read as blank from there on.
        let room = counted.iter().map(|node| node.extent().end).max().unwrap_or(0);
        padded.is_fallback = lines.iter().filter(|line| line.width() < room).count() * 5 > lines.len();
    }
    Ok(vec![compact, padded])
}
