//! Records written as they were read, in another encoding or framing. Each field keeps its
//! positions, packed and binary bytes are copied, and zoned signs follow the code page.

use std::ops::Range;

use fanfold_mapping::{Mapping, Role, Storage};
use fanfold_values::{Misfit, Stored, is_blank};

use super::frame::{Frame, QUOTED};
use crate::batch::{Fate, LineEntry};
use crate::cut::FieldReader;
use crate::encoding::Encoding;
use crate::fault::{Cause, Fault};
use crate::line::Line;
use crate::occurs::{Expansion, Walk};
use crate::record_type::RecordType;

#[derive(Debug)]
pub struct KeptLayout {
    frame: Frame,
    /// In a binary file: its encoding.
    binary: Option<Encoding>,
    /// By record type, then by line of the record; none for a record type that the chosen table leaves out.
    segments: Vec<Option<Vec<Vec<Segment>>>>,
    whole_line: Vec<Segment>,
    /// By record type, then by field.
    contents: Vec<Vec<Content>>,
    writes_header: bool,
    writes_blanks: bool,
}

/// Positions between two boundaries.
#[derive(Debug)]
struct Segment {
    range: Range<u32>,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Text,
    /// As it is read and as it is written.
    Zoned(Stored, Stored),
    /// A stored number, or text in an encoding of its own.
    Bytes(Option<Stored>),
}

impl Content {
    fn of(field: &FieldReader, output: &Encoding) -> Result<Self, String> {
        Ok(match (&field.stored, output.stored(&field.source)?) {
            _ if field.source.notation.encoding.is_some() => Self::Bytes(None),
            (Some(read), Some(written)) if read.storage == Storage::Zoned => Self::Zoned(read.clone(), written),
            (Some(read), _) => Self::Bytes(Some(read.clone())),
            _ => Self::Text,
        })
    }
}

impl KeptLayout {
    pub(super) fn new(mapping: &Mapping, types: &[RecordType], input: &Encoding, frame: Frame) -> Result<Self, String> {
        if mapping.input.delimiter.is_some() {
            return Err("a delimited file has no positions to keep; give the output its fields".into());
        }
        let (source, chosen) = (mapping.record_types(), mapping.output.table.as_deref());
        let contents_of = |record_type: &RecordType| {
            record_type.fields.iter().map(|field| Content::of(field, &frame.encoding)).collect()
        };
        let contents: Vec<Vec<Content>> = types.iter().map(contents_of).collect::<Result<_, String>>()?;
        let of_type = |(number, record_type): (usize, &RecordType)| {
            let owner = record_type.parent.filter(|_| record_type.role == Role::Part).unwrap_or(number);
            let feeds_chosen =
                |other: usize| types[other].line_owner == owner && source[other].record.table_name() == chosen;
            let on_line = |line: u32| {
                let fields = record_type.fields.iter().zip(&contents[number]);
                segments(fields.filter_map(|(field, content)| Some((field.source.range_on(line)?, content))))
            };
            (chosen.is_none() || types[owner].subtree.clone().any(feeds_chosen))
                .then(|| (1..=record_type.lines as u32).map(on_line).collect())
        };
        let is_counted = frame.prefix.is_none() && frame.line_end.is_empty();
        Ok(Self {
            binary: mapping.settled_input().binary.then(|| input.clone()),
            segments: types.iter().enumerate().map(of_type).collect(),
            contents,
            whole_line: vec![Segment { range: 0..u32::MAX, content: Content::Text }],
            writes_header: mapping.output.header != Some(false),
            // A blank line is no record, but would become one.
            writes_blanks: chosen.is_none() && (!is_counted || mapping.input.has_records()),
            frame,
        })
    }

    pub fn takes(&self, record_type: usize) -> bool {
        self.segments[record_type].is_some()
    }

    pub fn wants(&self, line: &LineEntry) -> bool {
        match line.fate {
            Fate::Row | Fate::Joined | Fate::Ignored => {
                line.record_type.is_some_and(|record_type| self.takes(record_type.into()))
            }
            Fate::Header => self.writes_header,
            Fate::Blank => self.writes_blanks,
            Fate::LeftOut | Fate::Removed | Fate::Rejected => false,
        }
    }

    /// Appends line `nth` of a record of `record_type`, or a line that is no record's.
    pub fn write(
        &self,
        types: &[RecordType],
        record_type: Option<usize>,
        nth: usize,
        line: &Line,
        out: &mut Vec<u8>,
    ) -> Result<(), Box<Fault>> {
        let expansion = record_type
            .filter(|&record_type| types[record_type].repetition.is_some())
            .map(|record_type| self.segments_with_groups(types, record_type, line));
        let segments =
            expansion.as_ref().or_else(|| self.segments[record_type?].as_ref()?.get(nth)).unwrap_or(&self.whole_line);
        if line.starts_page && line.control() == 0 && !self.frame.line_end.is_empty() {
            self.frame.encoding.encode("\x0C", out).map_err(|lacking| unfit(Misfit::Lacks(lacking), "\x0C"))?;
        }
        // Blanks past the record's length are no loss.
        let ink_end = line.position(line.trim(0..line.text().len()).end);
        let end = self
            .frame
            .length
            .filter(|_| self.binary.is_none())
            .map_or(line.width(), |length| line.width().min(length.max(ink_end)));
        let all = |out: &mut Vec<u8>| {
            let segment = |segment: &Segment| {
                self.write_segment(segment, line, end, out)
                    .map_err(|fault| Box::new(fault.at(segment.range.start..segment.range.end.min(end))))
            };
            segments.iter().take_while(|segment| segment.range.start < end).map(segment).sum()
        };
        self.frame.record(out, all, |why| unfit(why, line.text().as_str()))?;
        if let Some(end) = out.last_mut().filter(|_| self.frame.keeps_new_line && line.has_new_line) {
            *end = Encoding::NEW_LINE;
        }
        Ok(())
    }

    fn segments_with_groups(&self, types: &[RecordType], record_type: usize, line: &Line) -> Vec<Segment> {
        let mut expansion = Expansion::default();
        expansion.lay_out(Walk { types, line, is_whole: false, wants_unused: true }, record_type);
        segments(
            expansion
                .ranges
                .iter()
                .cloned()
                .zip(expansion.occurrences.iter().flat_map(|occurrence| &self.contents[occurrence.record_type])),
        )
    }

    /// Gives the positions written: as many as the segment has, unless the line ends in it.
    fn write_segment(&self, segment: &Segment, line: &Line, end: u32, out: &mut Vec<u8>) -> Result<u32, Box<Fault>> {
        let (positions, frame) = (segment.range.start..segment.range.end.min(end), &self.frame);
        let (bytes, mut decoded) = (line.bytes(positions.clone()), Vec::new());
        let text = match (&segment.content, &self.binary) {
            (Content::Bytes(Some(stored)), _) if stored.is_blank(bytes) && bytes[0] != 0 => {
                frame.push_blank_bytes(bytes.len(), out);
                return Ok(bytes.len() as u32);
            }
            (content, Some(encoding))
                if matches!(content, Content::Bytes(_))
                    || (encoding.name() == frame.encoding.name() && frame.is_raw) =>
            {
                out.extend_from_slice(bytes);
                return Ok(bytes.len() as u32);
            }
            (_, Some(encoding)) => {
                encoding.decode(bytes, &mut decoded).map_err(|at| {
                    Fault::new(Cause::Undecodable { byte: bytes[at], encoding: encoding.name().into() })
                })?;
                std::str::from_utf8(&decoded).expect("it was just decoded")
            }
            (_, None) => &line.text().as_str()[line.offsets(positions.clone())],
        };
        let repunched =
            if let Content::Zoned(read, written) = &segment.content { Some(written.repunch(text, read)) } else { None };
        let (text, start, room) = (repunched.as_deref().unwrap_or(text), out.len(), segment.range.len() as u32);
        let mut width = 0;
        // A text that has grown may give up its blanks.
        for attempt in [text, text.trim_end_matches(is_blank), text.trim_matches(is_blank)] {
            out.truncate(start);
            width = frame.push(attempt, out).map_err(|why| unfit(why, text))?;
            if width <= room {
                let filled = if segment.range.end <= end { room } else { width };
                frame.fill(&frame.blank, filled - width, out.len(), out);
                return Ok(filled);
            }
        }
        Err(unfit(Misfit::TooLong { needs: width }, text))
    }
}

fn unfit(why: Misfit, text: &str) -> Box<Fault> {
    Box::new(Fault::new(Cause::Unfit { place: None, value: text.trim().chars().take(QUOTED).collect(), why }))
}

/// A line with these fields, cut at every boundary but those inside a stored number.
fn segments<'a>(fields: impl Iterator<Item = (Range<u32>, &'a Content)>) -> Vec<Segment> {
    let mut fields: Vec<_> = fields.collect();
    fields.sort_by_key(|(range, _)| range.start);
    // Numbers that overlap are one segment, whose bytes are copied if any of them is packed or binary.
    let mut stored: Vec<Segment> = Vec::new();
    for (range, content) in fields.iter().filter(|(_, content)| !matches!(content, Content::Text)) {
        match stored.last_mut().filter(|last| range.start < last.range.end) {
            Some(last) => {
                last.range.end = last.range.end.max(range.end);
                if matches!(content, Content::Bytes(_)) {
                    last.content = Content::clone(content);
                }
            }
            None => stored.push(Segment { range: range.clone(), content: Content::clone(content) }),
        }
    }
    let number_at = |position: u32| {
        stored
            .get(stored.partition_point(|number| number.range.end <= position))
            .filter(|number| number.range.start <= position)
    };
    let mut edges: Vec<u32> =
        fields.iter().flat_map(|(range, _)| [range.start, range.end]).chain([0, u32::MAX]).collect();
    edges.retain(|&edge| number_at(edge).is_none_or(|number| number.range.start == edge));
    edges.sort_unstable();
    edges.dedup();
    let segment = |&[start, end]: &[u32; 2]| Segment {
        range: start..end,
        content: number_at(start).map_or(Content::Text, |number| number.content.clone()),
    };
    edges.array_windows().map(segment).collect()
}
