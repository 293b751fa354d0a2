//! A PDF as lines of text: `file` draws a page, `phrases`, `cells` and `wraps` make its lines, `stops` finds the
//! columns of all pages, and `grid` writes each line in them.
//!
//! A PDF has only glyphs at places, so words, lines and columns are all inferred. Most thresholds are shares of the
//! font's size, and each stage works on what the last has joined, so a small change early on can move columns at the
//! end. The stops are found from a sample of pages and saved in the mapping, so that next month's file gets the same
//! positions.

mod cells;
mod drawing;
mod file;
mod grid;
mod phrases;
mod raised;
mod rules;
mod stops;
mod wraps;

use std::collections::BTreeMap;

use fanfold_mapping::{Code, Diagnostic, DiagnosticKind, DocumentSettings, Pdf, Unread, limits};
use fanfold_sources::{BYTE_ORDER_MARK, Document, Started};
use hayro_interpret::{InterpreterCache, hayro_syntax};

use grid::Grid;
use phrases::{Line, Phrase};

/// The stops are found from so many first pages, and as many again from all over the rest.
const STUDIED: usize = 24;
/// Pages that are given at a time, and share their fonts.
const AT_A_TIME: usize = 16;
/// A scan may have a stamp or a page number on it, of fewer words than this.
const WORDS_ON_SCAN: usize = 12;
/// A page with more curves and no words has its letters drawn as shapes.
const CURVES_OF_OUTLINED_TEXT: usize = 5000;

/// A page in both ways that it may be laid out.
#[derive(Default)]
struct Page {
    is_scan: bool,
    words: Vec<Line>,
    lines: Vec<Line>,
}

pub struct PdfReader {
    file: hayro_syntax::Pdf,
    settings: Pdf,
    /// The places of the pages that are wanted, and how many of them have been given.
    wanted: Vec<usize>,
    given: usize,
    studied: BTreeMap<usize, Page>,
    grid: Grid,
    /// Of a monospaced font.
    pitch: f32,
}

impl Page {
    /// `may_be_monospaced` asks for its words too.
    fn read<'a>(
        file: &'a hayro_syntax::Pdf,
        place: usize,
        cache: &InterpreterCache<'a>,
        may_be_monospaced: bool,
    ) -> Result<Self, Diagnostic> {
        let (mut drawing, bounds) = file::draw(&file.pages()[place], place + 1, cache)?;
        let is_picture = drawing.pictured > 0.5 && drawing.words.len() < WORDS_ON_SCAN;
        let is_outlined = drawing.curves > CURVES_OF_OUTLINED_TEXT && drawing.words.is_empty();
        if is_picture || is_outlined {
            return Ok(Self { is_scan: true, ..Self::default() });
        }
        raised::lower(&mut drawing.words);
        let (turns, rules) = phrases::turned(&drawing, bounds);
        // A page's width is cut to the limit, but its height only becomes a width here.
        if turns % 2 == 1 && bounds.height() > limits::PDF_POINTS.into() {
            let message = format!(
                "page {} is turned, and wider than {} points. Print it smaller.",
                place + 1,
                limits::PDF_POINTS
            );
            return Err(Diagnostic::refusal(Code::TooLarge, message));
        }
        let words = drawing.words.iter().filter(|word| may_be_monospaced && word.turns == turns).map(Phrase::from);
        let (mut lines, loose) = cells::rows(phrases::phrases(&drawing.words, turns, &rules, bounds), &rules);
        for mut line in phrases::lines(loose) {
            phrases::join_split_words(&mut line, &rules);
            line.phrases.iter_mut().for_each(Phrase::put_in_reading_order);
            lines.push(line);
        }
        lines.sort_by(|one, other| one.top.total_cmp(&other.top));
        Ok(Self { is_scan: false, words: phrases::lines(words.collect()), lines: wraps::joined(lines, &rules) })
    }
}

impl PdfReader {
    pub fn open(bytes: Vec<u8>, password: &str) -> Result<Self, Diagnostic> {
        let file = file::open(bytes, password)?;
        let (settings, wanted, studied, grid) = Default::default();
        Ok(Self { file, settings, wanted, given: 0, studied, grid, pitch: 1.0 })
    }

    /// Gives the settings with what they leave open filled in.
    fn settle(&mut self, settings: &Pdf) -> Result<Pdf, Diagnostic> {
        let (count, ranges) = (self.file.pages().len(), settings.page_ranges().unwrap_or_default());
        self.wanted = (0..count).filter(|place| ranges.iter().any(|range| range.contains(&(place + 1)))).collect();
        if self.wanted.is_empty() {
            let message = format!("none of the pages that are asked for is among the PDF's {count}. Ask for others.");
            return Err(Diagnostic::new(DiagnosticKind::Data, message));
        }
        (self.settings, self.given, self.studied) = (settings.clone(), 0, BTreeMap::new());
        let (first, rest) = self.wanted.split_at(self.wanted.len().min(STUDIED));
        let cache = InterpreterCache::new();
        for &place in first.iter().chain(rest.iter().rev().step_by(rest.len().div_ceil(STUDIED).max(1))) {
            self.studied.insert(place, Page::read(&self.file, place, &cache, settings.stops.is_empty())?);
        }
        let lines: Vec<&Line> = self.studied.values().flat_map(|page| &page.lines).collect();
        if !settings.stops.is_empty() {
            self.grid = Grid::new(settings).following(&Grid::new(&stops::find(&lines)), &lines);
            return Ok(settings.clone());
        }
        let words = self.studied.values().flat_map(|page| &page.words).flat_map(|line| &line.phrases);
        let Some(left) = words.clone().map(|word| word.left).reduce(f32::min) else {
            let scan = self.studied.iter().find(|(_, page)| page.is_scan).map(|(place, _)| place + 1);
            let message = scan.map_or("the PDF has no text.".into(), |page| {
                format!("page {page} is a scan or a picture, and no other has text. Ask for the report as its program wrote it.")
            });
            return Err(Diagnostic::refusal(Code::Scan, message));
        };
        if let Some(pitch) = grid::monospaced_pitch(words) {
            self.pitch = pitch;
            self.settings.margin.get_or_insert(left.round() as u32);
        } else if settings.margin.is_some() {
            let message = "the mapping is for a PDF in one monospaced font, which this is not.";
            return Err(Diagnostic::refusal(Code::OtherFile, message));
        } else {
            self.settings = Pdf { pages: settings.pages.clone(), ..stops::find(&lines) };
            self.grid = Grid::new(&self.settings);
        }
        Ok(self.settings.clone())
    }
}

impl Document for PdfReader {
    fn start(&mut self, settings: &DocumentSettings) -> Result<Started, Diagnostic> {
        let pdf = Some(self.settle(&settings.pdf.clone().unwrap_or_default())?);
        Ok(Started { settings: DocumentSettings { pdf, sheet: None }, sheets: Vec::new() })
    }

    fn read(&mut self, out: &mut Vec<u8>) -> Result<f32, Diagnostic> {
        let (cache, is_monospaced) = (InterpreterCache::new(), self.settings.stops.is_empty());
        let grid = &self.grid;
        for _ in 0..AT_A_TIME.min(self.wanted.len() - self.given) {
            let place = self.wanted[self.given];
            let page =
                self.studied.remove(&place).map_or_else(|| Page::read(&self.file, place, &cache, is_monospaced), Ok)?;
            let lines = if is_monospaced { page.words } else { page.lines };
            // A page that is passed over, or empty, leaves a blank line, so that the others keep their numbers.
            match self.given.checked_sub(1) {
                Some(last) => out.extend([&b"\x0C"[..], &b"\n\x0C".repeat(place - self.wanted[last] - 1)].concat()),
                None => out.extend([BYTE_ORDER_MARK, &b"\n\x0C".repeat(place)].concat()),
            }
            if page.is_scan {
                out.push(Unread::Scan as u8);
                out.extend(format!(" Page {} is a scan.", place + 1).bytes());
            }
            out.extend(lines.is_empty().then_some(b'\n'));
            let spacing = wraps::row_spacing(&lines).unwrap_or(f32::MAX);
            for (nth, line) in lines.iter().enumerate() {
                out.extend(wraps::is_apart(&lines, nth, spacing).then_some(b'\n'));
                if is_monospaced {
                    grid::write_monospaced(line, self.settings.margin.unwrap_or(0) as f32, self.pitch, out);
                } else {
                    grid.write(line, out);
                }
                out.push(b'\n');
                if !is_monospaced && lines.get(nth + 1).is_some_and(|next| line.heads(next)) {
                    grid.underline(line, out);
                    out.push(b'\n');
                }
            }
            self.given += 1;
        }
        Ok(self.given as f32 / self.wanted.len() as f32)
    }
}
