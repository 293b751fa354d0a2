//! How the data's bytes become records, which layouts seldom say: the encoding, and line ends, a
//! record length or a prefix.

use fanfold_core::Encoding;
use fanfold_discover::{Sample, encoding, framing};
use fanfold_mapping::{Input, Positions};
use fanfold_protocol::Diagnostic;

use super::draft::{Draft, FieldList};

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
    notes: Vec<String>,
}

impl<'a> Framer<'a> {
    pub fn new(data: Option<&'a Sample>) -> Self {
        let framed = data.map(framing::find).map(|framed| (framed.input, framed.decoding_doubts));
        let (guessed, doubts) = framed.unwrap_or_default();
        Self { data, guessed, doubts: doubts.into_iter().map(|doubt| doubt.to_string()).collect() }
    }

    /// Each draft under each framing that may suit it.
    pub fn frame(&self, drafts: Vec<Draft>) -> Result<Vec<Draft>, Diagnostic> {
        let framed = |draft: Draft| {
            let binary = draft.mapping.settled_input().binary;
            let framings = self.framings(&Input { binary, ..draft.mapping.input.clone() }, draft.length);
            framings.into_iter().map(move |framing| framing.apply(draft.clone()))
        };
        Ok(drafts.into_iter().flat_map(framed).collect())
    }

    /// `stated` is what the layout says, and `length` that of its longest record.
    pub fn framings(&self, stated: &Input, length: u32) -> Vec<Framing> {
        let Some(sample) = self.data else { return vec![assumed(stated, length)] };
        let prefix = self.guessed.record_prefix;
        let mut framings = Vec::new();
        for (rank, (input, notes)) in self.decodings(sample, stated, prefix.is_some()).into_iter().enumerate() {
            let first = framings.len();
            if prefix.is_some() {
                let input = Input { record_prefix: prefix, record_length: None, ..input.clone() };
                framings.push(Framing { input, notes: notes.clone(), ..Framing::default() });
            }
            for (record_length, line_end) in self.record_lengths(sample, stated, length) {
                let input = Input { record_length, ..input.clone() };
                framings.push(Framing { input, line_end, notes: notes.clone(), ..Framing::default() });
            }
            framings.iter_mut().skip(first + usize::from(rank == 0)).for_each(|framing| framing.is_fallback = true);
        }
        framings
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
        let mut labels = ["cp037", "windows-1252"];
        labels.sort_by_key(|label| std::cmp::Reverse(plain_runs(sample.head(), label)));
        let decoding = |label: &str| {
            (
                Input { encoding: Some(label.into()), positions: Positions::Bytes, ..stated.clone() },
                vec![encoding::doubt(label).to_string()],
            )
        };
        labels.map(decoding).into()
    }

    /// The likeliest first, each with the bytes of a line end in it. None stands for line ends.
    fn record_lengths(&self, sample: &Sample, stated: &Input, length: u32) -> Vec<(Option<u32>, u32)> {
        let (head, own) = (sample.head(), stated.record_length.unwrap_or(length));
        let guessed = self.guessed.record_length.filter(|guessed| *guessed >= own);
        if !stated.binary {
            let input =
                Input { record_length: None, record_prefix: None, max_line_length: None, ..self.guessed.clone() };
            let stretches = sample.lines(&input);
            let lines = stretches.head();
            let is_one_record =
                |width: u32| width < 2 * own.max(1) || (guessed.is_none() && !width.is_multiple_of(own));
            if head.is_empty() || lines.len() > 1 || lines.first().is_some_and(|line| is_one_record(line.width())) {
                return vec![(None, 0)];
            }
        }
        if own == 0 {
            return vec![(guessed, 0)];
        }
        for end in [&b"\n"[..], b"\r\n", b"\x15", b"\x25"].into_iter().filter(|_| stated.binary) {
            let mut records = head.chunks_exact(own as usize + end.len());
            if records.len() > 1 && records.all(|record| record.ends_with(end)) {
                return vec![(Some(own + end.len() as u32), end.len() as u32), (Some(own), 0)];
            }
        }
        // Text may have one last line end, and positions that are not bytes.
        let divides = sample.size().is_none_or(|size| size % u64::from(own) <= if stated.binary { 0 } else { 2 });
        let mut lengths = vec![(Some(own), 0)];
        if guessed.is_some_and(|guessed| guessed != own) {
            lengths.insert(usize::from(divides || guessed.is_some_and(|guessed| guessed % own == 0)), (guessed, 0));
        }
        lengths
    }
}

impl Framing {
    pub fn apply(&self, mut draft: Draft) -> Draft {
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
        draft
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

/// How often four letters, digits or blanks of an encoding stand together, as they seldom do in numbers' bytes.
fn plain_runs(bytes: &[u8], label: &str) -> usize {
    let mut plain = Vec::new();
    let alphabet: String = (' '..='z').filter(|c| c.is_ascii_alphanumeric() || *c == ' ').collect();
    Encoding::for_label(label).ok().and_then(|encoding| encoding.encode(&alphabet, &mut plain).ok());
    bytes.chunks_exact(4).take(20_000).filter(|run| run.iter().all(|byte| plain.contains(byte))).count()
}
