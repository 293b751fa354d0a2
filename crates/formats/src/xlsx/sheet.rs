//! One sheet: its name, what stands before and after its rows, and how it is printed.

use fanfold_mapping::{Orientation, Paper, Workbook};

use super::block::Block;
use super::cells::{LINE_HEIGHT, Row, TagPart, letters};
use super::preamble::{DECLARATION, MAIN};
use crate::markup::escaped;

/// UTF-16 units in a sheet's name.
const NAME_UNITS: usize = 31;
/// Characters across an upright page, and across one on its side.
const PORTRAIT_WIDTH: usize = 100;
const LANDSCAPE_WIDTH: usize = 140;

/// What all the sheets of one table or listing share.
#[derive(Clone)]
pub struct SheetPlan {
    pub name: String,
    pub widths: Vec<usize>,
    /// It stays in view, and has the filters.
    pub heading_row: Option<u32>,
    /// It is printed on each page.
    pub repeated_row: Option<u32>,
    pub has_outline: bool,
}

pub struct Sheet {
    /// Its name is the sheet's own.
    pub plan: SheetPlan,
    pub rows: u32,
    pub last_filtered: u32,
    /// In print, where a row takes several pages.
    repeats_first_column: bool,
    /// What is yet to be zipped.
    pub block: Block,
}

/// As near to `wanted` as Excel allows.
fn free_name(wanted: &str, others: &[Sheet]) -> String {
    let allowed =
        Vec::from_iter(wanted.chars().map(|c| if c.is_control() || r"[]':\/?*".contains(c) { '_' } else { c }));
    let name = |nth: u32| {
        let suffix = if nth > 1 { format!(" ({nth})") } else { String::new() };
        let mut units = suffix.len();
        let fits = |character: &&char| {
            units += character.len_utf16();
            units <= NAME_UNITS
        };
        allowed.iter().take_while(fits).collect::<String>() + &suffix
    };
    let is_free = |name: &String| {
        let mut taken = others.iter().map(|other| other.plan.name.as_str()).chain(["History", ""]);
        taken.all(|taken| taken.to_lowercase() != name.to_lowercase())
    };
    (1..).map(name).find(is_free).expect("the numbers never end")
}

impl Sheet {
    pub fn new(plan: &SheetPlan, others: &[Self]) -> Self {
        let width = |(number, width): (usize, &usize)| {
            format!(r#"<col min="{number}" max="{number}" width="{width}" customWidth="1"/>"#)
        };
        let view = match plan.heading_row {
            Some(row) => {
                format!(r#"><pane ySplit="{row}" topLeftCell="A{}" activePane="bottomLeft" state="frozen"/>"#, row + 1)
            }
            None => r#" showGridLines="0">"#.into(),
        };
        let head = format!(
            r#"{DECLARATION}<worksheet xmlns="{MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews><sheetView workbookViewId="0"{view}</sheetView></sheetViews><sheetFormatPr defaultRowHeight="{LINE_HEIGHT}"{}/><cols>{}</cols><sheetData>"#,
            if plan.has_outline { r#" outlineLevelRow="2""# } else { "" },
            (1..).zip(&plan.widths).map(width).collect::<String>()
        );
        let block = Block { xml: head.into(), ..Block::default() };
        Self {
            plan: SheetPlan { name: free_name(&plan.name, others), ..plan.clone() },
            rows: 0,
            last_filtered: 0,
            repeats_first_column: false,
            block,
        }
    }

    /// `level` is its depth in the outline, and `lines` are those of its tallest cell.
    #[inline]
    pub fn row(&mut self, level: u8, lines: usize) -> Row<'_> {
        self.rows += 1;
        Row::new(self.rows, level, lines, &mut self.block.xml)
    }

    fn last_column(&self) -> TagPart {
        letters(self.plan.widths.len() - 1)
    }

    fn is_wide(&self, workbook: &Workbook) -> bool {
        let is_wide = self.plan.widths.iter().sum::<usize>() > PORTRAIT_WIDTH;
        workbook.orientation.map_or(is_wide, |way| way == Orientation::Landscape)
    }

    /// Print shrinks to three fifths of its size before it takes another.
    fn pages_across(&self, workbook: &Workbook) -> usize {
        let page = if self.is_wide(workbook) { LANDSCAPE_WIDTH } else { PORTRAIT_WIDTH };
        (self.plan.widths.iter().sum::<usize>() * 3).div_ceil(5 * page)
    }

    pub fn end(&mut self, workbook: &Workbook) {
        let last = self.last_column();
        let last_row = self.last_filtered;
        let filter = |first: u32| format!(r#"<autoFilter ref="A{first}:{last}{last_row}"/>"#);
        let across = self.pages_across(workbook);
        self.repeats_first_column = across > 1;
        let paper = workbook.paper.map_or("", |paper| match paper {
            Paper::Letter => r#"paperSize="1" "#,
            Paper::Legal => r#"paperSize="5" "#,
            Paper::A3 => r#"paperSize="8" "#,
            Paper::A4 => r#"paperSize="9" "#,
        });
        let orientation = if self.is_wide(workbook) { "landscape" } else { "portrait" };
        let parts = [
            "</sheetData>".into(),
            self.plan.heading_row.map_or(String::new(), filter),
            r#"<pageMargins left="0.5" right="0.5" top="0.6" bottom="0.7" header="0.3" footer="0.3"/>"#.into(),
            format!(
                r#"<pageSetup {paper}fitToWidth="{across}" fitToHeight="0" pageOrder="overThenDown" orientation="{orientation}"/>"#
            ),
            "<headerFooter><oddFooter>&amp;L&amp;A&amp;RPage &amp;P of &amp;N</oddFooter></headerFooter>".into(),
            // Codes are text on purpose, so Excel need not flag them.
            format!(
                r#"<ignoredErrors><ignoredError sqref="A1:{last}{}" numberStoredAsText="1"/></ignoredErrors>"#,
                self.rows
            ),
            "</worksheet>".into(),
        ];
        self.block.xml.extend_from_slice(parts.concat().as_bytes());
    }

    /// The workbook's entries for its filter and its printed headings. `place` counts from 0.
    pub fn defined_names(&self, place: usize) -> String {
        let (name, last, last_row) = (escaped(&self.plan.name), self.last_column(), self.last_filtered);
        let filter =
            self.plan.heading_row.map(|row| ("_FilterDatabase\" hidden=\"1", format!("$A${row}:${last}${last_row}")));
        let first_column = if self.repeats_first_column { format!("$A:$A,'{name}'!") } else { String::new() };
        let titles = self.plan.repeated_row.map(|row| ("Print_Titles", format!("{first_column}${row}:${row}")));
        let entry = |(sort, cells)| {
            format!(r#"<definedName name="_xlnm.{sort}" localSheetId="{place}">'{name}'!{cells}</definedName>"#)
        };
        filter.into_iter().chain(titles).map(entry).collect()
    }
}
