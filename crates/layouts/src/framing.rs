//! How the data's bytes become records, which layouts seldom say: the encoding, and line ends, a
//! record length, or a length that each record states.

use fanfold_core::{Cause, Encoding, Line};
use fanfold_discover::{Sample, encoding, framing, lengths};
use fanfold_mapping::{Input, Positions, RecordPrefix};
use fanfold_protocol::Diagnostic;

use crate::draft::Draft;
use crate::field_list::FieldList;
use crate::own_lengths::OwnLengths;

/// Line ends are too rare to end records if there are so many records for each.
const RARE: usize = 4;
/// So many prefixes do not lead one to the next by chance.
const CHAINED: usize = 4;
/// ASCII's two, and EBCDIC's.
const LINE_ENDS: [&[u8]; 4] = [b"\n", b"\r\n", b"\x15", b"\x25"];

pub struct Framer<'a> {
    pub data: Option<&'a Sample>,
    guessed: Input,
    /// The guess's doubts about the encoding and tabs.
    doubts: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Framing {
    pub input: Input,
    is_fallback: bool,
    /// The bytes of a line end that follows each binary record.
    line_end: u32,
    /// The length at which the file repeats itself, if that speaks against this one.
    other_period: Option<u32>,
    notes: Vec<String>,
}

impl<'a> Framer<'a> {
    pub fn new(data: Option<&'a Sample>) -> Self {
        let framed = data.map(framing::find).map(|framed| (framed.input, framed.decoding_doubts));
        let (guessed, doubts) = framed.unwrap_or_default();
        Self { data, guessed, doubts: doubts.into_iter().map(|doubt| doubt.to_string()).collect() }
    }

    /// The data's lines that are not blank, as records of text of this length would most likely be read.
    pub fn lines(&self, length: u32) -> Vec<Line> {
        let framing = self.framings(&Input::default(), length, &OwnLengths::default()).into_iter().next();
        let stretches =
            self.data.zip(framing).map(|(sample, framing)| sample.lines(&framing.input)).unwrap_or_default();
        stretches.lines().filter(|line| !line.is_blank()).cloned().collect()
    }

    /// Each draft under each framing that may suit it.
    pub fn frame(&self, drafts: Vec<Draft>) -> Result<Vec<Draft>, Diagnostic> {
        let framed = |draft: Draft| {
            let binary = draft.mapping.settled_input().binary;
            let framings =
                self.framings(&Input { binary, ..draft.mapping.input.clone() }, draft.length, &OwnLengths::default());
            framings.into_iter().map(move |framing| framing.apply(draft.clone()))
        };
        Ok(drafts.into_iter().flat_map(framed).collect())
    }

    /// `stated` is what the layout says, and `length` that of its longest record.
    pub fn framings(&self, stated: &Input, length: u32, own: &OwnLengths) -> Vec<Framing> {
        let Some(sample) = self.data else { return vec![assumed(stated, length)] };
        let mut framings = Vec::new();
        let decodings = self.decodings(sample, stated, self.guessed.record_prefix.is_some());
        for (rank, (input, notes)) in decodings.into_iter().enumerate() {
            let first = framings.len();
            let measured = own.inputs(sample, &self.guessed, &input, length).into_iter();
            framings.extend(measured.map(|(input, note)| Framing {
                input,
                notes: Vec::from_iter(note),
                ..Framing::default()
            }));
            for (record_length, line_end) in self.record_lengths(sample, stated, length) {
                let input = Input { record_length, ..input.clone() };
                let other_period = record_length.and_then(|length| self.other_period(sample, &input, length));
                let left_over = record_length.filter(|length| input.binary && !sample.may_divide_by(*length)).map(|length| {
                    format!("The file is no whole number of records of {length} bytes. If it starts with a header, remove that with add_characters, or every record is out of step.")
                });
                framings.push(Framing {
                    input,
                    line_end,
                    other_period,
                    notes: Vec::from_iter(left_over),
                    ..Framing::default()
                });
            }
            for (nth, framing) in framings[first..].iter_mut().enumerate() {
                framing.is_fallback = rank + nth > 0;
                framing.notes.extend_from_slice(&notes);
                keep_control_bytes(sample, &mut framing.input);
            }
        }
        framings
    }

    fn other_period(&self, sample: &Sample, input: &Input, length: u32) -> Option<u32> {
        // The data's own encoding, lest binary records pass in the other.
        let encoding =
            Encoding::for_label(if input.binary { likely_encodings(sample)[0] } else { input.encoding_label() })
                .ok()?;
        let counts_bytes = input.positions == Positions::Bytes || encoding.is_single_byte() || sample.head().is_ascii();
        let period = self.guessed.record_length.filter(|period| counts_bytes && *period != length)?;
        lengths::repeats_rather_at(sample, &encoding, period, length).then_some(period)
    }

    /// Whether the data's records have prefixes, which records of one `length` would cut across.
    fn has_prefixes_across(&self, sample: &Sample, length: u32) -> bool {
        let measured = self.guessed.record_prefix.and_then(|_| lengths::measured_records(sample, &self.guessed));
        let is_other = |record: &Line| record.width() + RecordPrefix::BYTES as u32 != length;
        measured.is_some_and(|(records, _)| records.len() >= CHAINED && records.iter().any(is_other))
    }

    /// `stated` with an encoding and a unit of positions, the likeliest first.
    fn decodings(&self, sample: &Sample, stated: &Input, has_prefix: bool) -> Vec<(Input, Vec<String>)> {
        let Input { encoding, positions, tab_size, printer_codes, .. } = self.guessed.clone();
        if stated.encoding.is_some() {
            return vec![(stated.clone(), Vec::new())];
        }
        if !stated.binary && !has_prefix {
            return vec![(
                Input { encoding, positions, tab_size, printer_codes, ..stated.clone() },
                self.doubts.clone(),
            )];
        }
        // The guess expects text, and is misled by binary numbers and prefixes.
        let decoding = |label: &str| {
            (
                Input { encoding: Some(label.into()), positions: Positions::Bytes, ..stated.clone() },
                vec![encoding::doubt(label).to_string()],
            )
        };
        likely_encodings(sample).map(decoding).into()
    }

    /// The likeliest first, each with the bytes of a line end in it. None stands for line ends.
    fn record_lengths(&self, sample: &Sample, stated: &Input, length: u32) -> Vec<(Option<u32>, u32)> {
        let (head, own) = (sample.head(), stated.record_length.unwrap_or(length));
        if self.has_prefixes_across(sample, own) {
            return Vec::new();
        }
        let guessed = self.guessed.record_length.filter(|guessed| *guessed >= own);
        if !stated.binary {
            let stretches = sample.lines(&Input { max_line_length: None, ..self.guessed.with_line_ends() });
            let lines = stretches.head();
            let is_one_record =
                |width: u32| width < 2 * own.max(1) || (guessed.is_none() && !width.is_multiple_of(own));
            // A flag of a mainframe record may have the byte of a line end.
            let are_strays = own > 0
                && sample.may_divide_by(own)
                && lines.len() * RARE <= head.len() / own as usize
                && lines.iter().any(|line| line.width() != lines[0].width())
                && is_ebcdic(&self.guessed);
            if lines.len() > 1 && are_strays {
                return vec![(None, 0), (Some(own), 0)];
            }
            if head.is_empty() || lines.len() > 1 || lines.first().is_some_and(|line| is_one_record(line.width())) {
                return vec![(None, 0)];
            }
        }
        if own == 0 {
            return vec![(guessed, 0)];
        }
        for end in LINE_ENDS.into_iter().filter(|_| stated.binary) {
            let mut records = head.chunks_exact(own as usize + end.len());
            if records.len() > 1 && records.all(|record| record.ends_with(end)) {
                return vec![(Some(own + end.len() as u32), end.len() as u32), (Some(own), 0)];
            }
        }
        // Text may have one last line end, and positions that are not bytes.
        let spare = if stated.binary { 0 } else { b"\r\n".len() as u64 };
        let divides = sample.size().is_none_or(|size| size % u64::from(own) <= spare);
        let mut lengths = vec![(Some(own), 0)];
        if let Some(other) = guessed
            && other != own
        {
            let is_own_likelier = divides || other % own == 0;
            lengths.insert(usize::from(is_own_likelier), (guessed, 0));
        }
        lengths
    }
}

impl Framing {
    /// For a page of the same family, which cuts records alike.
    pub fn recode(&mut self, label: &str) {
        let old = encoding::doubt(self.input.encoding_label()).to_string();
        self.notes.iter_mut().filter(|note| **note == old).for_each(|note| *note = encoding::doubt(label).to_string());
        self.input.encoding = Some(label.into());
    }

    pub fn apply(&self, mut draft: Draft) -> Draft {
        draft.others = draft.others.into_iter().map(|other| self.apply(other)).collect();
        let mapping = &mut draft.mapping;
        mapping.input = Input { binary: self.input.binary && !mapping.has_binary_fields(), ..self.input.clone() };
        if let Some(length) = self.input.record_length.filter(|_| self.line_end > 0) {
            for record in &mut mapping.records {
                let mut list = FieldList::from(std::mem::take(&mut record.fields));
                list.cover(1, length - self.line_end..length, &[]);
                record.fields = list.fields;
            }
        }
        draft.notes.extend_from_slice(&self.notes);
        if let Some(length) =
            self.input.record_length.filter(|length| length - self.line_end > draft.length && draft.length > 0)
        {
            draft
                .notes
                .push(format!("Records are taken to be {length} long, though the layout ends at {}.", draft.length));
        }
        draft.is_fallback |= self.is_fallback;
        draft.other_period = self.other_period;
        draft
    }
}

pub fn is_ebcdic(input: &Input) -> bool {
    Encoding::for_label(input.encoding_label()).is_ok_and(|encoding| encoding.is_ebcdic())
}

/// In mainframe records, the bytes of a tab or a line end are data like any other.
fn keep_control_bytes(sample: &Sample, input: &mut Input) {
    if input.binary || !input.has_records() || !is_ebcdic(input) {
        return;
    }
    let plain = Input { tab_size: None, ..input.clone() };
    let is_control =
        |line: &Line| line.flaw.as_ref().is_some_and(|flaw| matches!(flaw.cause, Cause::Tab | Cause::LineEndInRecord));
    if sample.lines(&plain).lines().any(is_control) {
        *input = Input { binary: true, positions: Positions::Bytes, printer_codes: None, ..plain };
    }
}

/// With no data to ask, binary records are taken to come from a mainframe.
fn assumed(stated: &Input, length: u32) -> Framing {
    if !stated.binary {
        return Framing { input: stated.clone(), ..Framing::default() };
    }
    let (encoding, length) = (stated.encoding.as_deref().unwrap_or("cp037"), stated.record_length.unwrap_or(length));
    let note = format!(
        "With no data to go by, the file is taken to be {encoding}, in records of {length} bytes. Import the layout with the data to have that worked out."
    );
    let input = Input {
        encoding: Some(encoding.into()),
        positions: Positions::Bytes,
        record_length: Some(length),
        ..stated.clone()
    };
    Framing { input, notes: vec![note], ..Framing::default() }
}

/// The labels of an EBCDIC page and an ASCII one, the likelier first.
pub fn likely_encodings(sample: &Sample) -> [&'static str; 2] {
    let mut labels = [encoding::ebcdic_label(sample.head()), "windows-1252"];
    labels.sort_by_key(|label| std::cmp::Reverse(encoding::plain_runs(sample.head(), label)));
    labels
}
