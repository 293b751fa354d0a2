//! The ways in which cells look, numbered as they are first asked for.

use super::cells::TagPart;
use super::preamble::MAIN;
use crate::markup::escaped;

/// Lower numbers are Excel's own formats.
const FIRST_FORMAT: usize = 164;
pub const GENERAL: &str = "General";
pub const AS_TEXT: &str = "@";
/// Excel's numbers for those two.
const GENERAL_ID: usize = 0;
const AS_TEXT_ID: usize = 49;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Plain,
    Wrapped,
    Title,
    Soft,
    Strong,
    Warning,
    Heading,
    /// A heading over numbers.
    RightHeading,
    Subtotal,
    Total,
}

impl Look {
    /// The places of its font, fill and border in the style sheet's lists, and its alignment.
    fn parts(self) -> ([u8; 3], &'static str) {
        match self {
            Self::Plain => ([0, 0, 0], r#"vertical="top""#),
            Self::Wrapped => ([0, 0, 0], r#"vertical="top" wrapText="1""#),
            Self::Title => ([2, 0, 0], ""),
            Self::Soft => ([3, 0, 0], ""),
            Self::Strong => ([1, 0, 0], ""),
            Self::Warning => ([4, 0, 0], r#"vertical="top""#),
            Self::Heading => ([1, 2, 1], r#"vertical="top" wrapText="1""#),
            Self::RightHeading => ([1, 2, 1], r#"horizontal="right" vertical="top" wrapText="1""#),
            Self::Subtotal => ([1, 0, 2], ""),
            Self::Total => ([1, 0, 3], ""),
        }
    }
}

#[derive(Default)]
pub struct Styles {
    formats: Vec<String>,
    /// Those after the first, which Excel wants to be its own.
    styles: Vec<(usize, Look, bool)>,
}

fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    let place = list.iter().position(|known| *known == item).unwrap_or(list.len());
    if place == list.len() {
        list.push(item);
    }
    place
}

impl Styles {
    /// What follows a cell's reference in its tag.
    pub fn attribute(&mut self, format: &str, look: Look) -> TagPart {
        self.find_or_add(format, look, false)
    }

    /// A text `is_indented` where it would touch the number to its left.
    pub fn text(&mut self, look: Look, is_indented: bool) -> TagPart {
        self.find_or_add(AS_TEXT, look, is_indented && look != Look::RightHeading)
    }

    fn find_or_add(&mut self, format: &str, look: Look, is_indented: bool) -> TagPart {
        let format = match format {
            GENERAL => GENERAL_ID,
            AS_TEXT => AS_TEXT_ID,
            _ => FIRST_FORMAT + place_in(&mut self.formats, format.into()),
        };
        TagPart::new(&format!("\" s=\"{}\"", 1 + place_in(&mut self.styles, (format, look, is_indented))))
    }

    pub fn to_xml(&self) -> String {
        let list = |tag: &str, items: &[String]| {
            if items.is_empty() {
                String::new()
            } else {
                format!(r#"<{tag} count="{}">{}</{tag}>"#, items.len(), items.concat())
            }
        };
        let format =
            |(id, code): (usize, &String)| format!(r#"<numFmt numFmtId="{id}" formatCode="{}"/>"#, escaped(code));
        let font = |(weight, size, colour)| {
            format!(
                r#"<font>{weight}<sz val="{size}"/><color rgb="FF{colour}"/><name val="Calibri"/><family val="2"/></font>"#
            )
        };
        let fonts = [
            ("", 11, "000000"),
            ("<b/>", 11, "000000"),
            ("<b/>", 14, "000000"),
            ("", 10, "595959"),
            ("<b/>", 11, "B00020"),
        ];
        let fills = [r#""none">"#, r#""gray125">"#, r#""solid"><fgColor rgb="FFE9EDF2"/>"#]
            .map(|pattern| format!("<fill><patternFill patternType={pattern}</patternFill></fill>"));
        let borders =
            [("none", "none"), ("none", "thin"), ("thin", "none"), ("thin", "double")].map(|(top, bottom)| {
                format!(r#"<border><left/><right/><top style="{top}"/><bottom style="{bottom}"/><diagonal/></border>"#)
            });
        let plain = r#"<xf numFmtId="0" fontId="0" fillId="0" borderId="0""#;
        let style = |&(format, look, is_indented): &(usize, Look, bool)| {
            let indent = if is_indented { r#" horizontal="left" indent="1""# } else { "" };
            let ([font, fill, border], alignment) = look.parts();
            format!(
                r#"<xf numFmtId="{format}" fontId="{font}" fillId="{fill}" borderId="{border}" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"><alignment {alignment}{indent}/></xf>"#
            )
        };
        let styles = std::iter::once(format!(r#"{plain} xfId="0"/>"#)).chain(self.styles.iter().map(style));
        let parts = [
            list("numFmts", &Vec::from_iter((FIRST_FORMAT..).zip(&self.formats).map(format))),
            list("fonts", &fonts.map(font)),
            list("fills", &fills),
            list("borders", &borders),
            list("cellStyleXfs", &[format!("{plain}/>")]),
            list("cellXfs", &Vec::from_iter(styles)),
            list("cellStyles", &[r#"<cellStyle name="Normal" xfId="0" builtinId="0"/>"#.into()]),
        ];
        format!(r#"<styleSheet xmlns="{MAIN}">{}</styleSheet>"#, parts.concat())
    }
}
