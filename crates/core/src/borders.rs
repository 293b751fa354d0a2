//! Rules, bars and box characters, which count as blanks where they are decoration.
//!
//! They keep their place in the text and lose only their ink, so a bar inside a value stays in it.

use crate::line::{Glyph, Line};

fn is_box_character(character: char) -> bool {
    ('\u{2500}'..='\u{257F}').contains(&character)
}

fn is_dash(character: char) -> bool {
    "-=_~─━═╌╍┄┅┈┉".contains(character)
}

pub(crate) fn is_bar(character: char) -> bool {
    matches!(character, '|' | '¦') || is_box_character(character)
}

/// Whether the line is drawn of nothing but dashes and the like, with three in a row.
pub(crate) fn is_rule(line: &Line) -> bool {
    let (mut run, mut longest) = (0, 0);
    for glyph in line.glyphs(line.control()) {
        let character = glyph.character;
        if !is_dash(character) && !is_bar(character) && !glyph.is_blank() && !"+:*".contains(character) {
            return false;
        }
        run = if is_dash(character) { run + 1 } else { 0 };
        longest = longest.max(run);
    }
    longest >= 3
}

/// Takes the ink from the rules and bars of neighbouring lines, as the reader does under `borders`.
pub fn blank_borders(lines: &mut [Line]) {
    let mut bars = Bars::default();
    for line in lines {
        bars.blank_rule_or_bars(line);
    }
}

/// The positions of the bars on the line above.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bars(Vec<u32>);

impl Bars {
    /// Says whether the line is a rule.
    pub fn blank_rule_or_bars(&mut self, line: &mut Line) -> bool {
        let is_rule = line.flaw.is_none() && is_rule(line);
        if is_rule {
            line.take_ink(line.body());
            line.is_adjusted = true;
            // The next line's bars need not stand where the last one's did.
            self.0.clear();
        } else {
            self.blank_out(line);
        }
        is_rule
    }

    /// A bar that touches text, where the line above has bars elsewhere only, is a part of that text.
    fn blank_out(&mut self, line: &mut Line) {
        let bars: Vec<Glyph> = line.glyphs(line.control()).filter(|glyph| is_bar(glyph.character)).collect();
        for &Glyph { character, position, width } in &bars {
            let is_in_frame = self.0.is_empty() || self.0.binary_search(&position).is_ok();
            let touches_text = line.cuts_word(position) || line.cuts_word(position + width);
            let next = line.glyphs(position + width).next();
            let may_be_minus = is_dash(character) && next.is_some_and(|next| next.character.is_ascii_digit());
            if (is_box_character(character) || is_in_frame || !touches_text) && !may_be_minus {
                line.take_ink(line.offsets(position..position + width));
                line.is_adjusted = true;
            }
        }
        self.0 = bars.iter().map(|bar| bar.position).collect();
    }
}
