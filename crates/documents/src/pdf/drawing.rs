//! What a page draws: its words and its rules.

use hayro_interpret::font::{Glyph, GlyphRun, PositionedGlyph};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape};
use hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask};

/// Stands for a glyph with no known text.
pub const UNKNOWN: char = '\u{FFFD}';
/// A wider gap between glyphs parts two words. This and the like are shares of the font's size.
const WORD_GAP: f32 = 0.16;
/// How far above its baseline the middle of a letter is.
pub const MIDDLE: f32 = 0.3;
/// Baselines that are nearer are one.
pub const SAME_BASELINE: f32 = 0.2;
/// Text that is smaller than this, beside other text, may be a footnote's mark.
pub const SMALL_PRINT: f32 = 0.85;
/// Text is straight if it goes so many times further one way than the other.
const STRAIGHT: f64 = 6.0;
/// A filled shape that is thinner, in points, is a rule.
const RULE_WIDTH: f64 = 3.0;

/// It is placed as if the page were turned so that it reads from left to right.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Tells its font from others.
    pub font: u32,
    /// Quarter turns, clockwise.
    pub turns: usize,
    /// The width of the spaces that were drawn before it.
    pub spaces: f32,
    /// Whether one operation drew it and the word before it.
    pub goes_on: bool,
    /// Whether it is the raised mark after a figure.
    pub is_mark: bool,
}

#[derive(Default)]
pub struct Drawing {
    /// In the order in which they were drawn.
    pub words: Vec<Word>,
    pub rules: Vec<Rect>,
    /// Filled shapes that are thicker, such as the stripes behind rows.
    pub shades: Vec<Rect>,
    /// The share of the page under pictures.
    pub pictured: f64,
    pub curves: usize,
    page: Rect,
    clips: Vec<Rect>,
    /// Fonts that the file lacks. The glyphs that stand in are each stretched to the width that it states.
    stretched: Vec<u32>,
    spaces: f32,
    /// The last character, and where it starts.
    last: (char, f32),
}

/// Where a point of the page comes to lie when text with so many turns is put upright.
pub fn upright(turns: usize, page: Rect) -> Affine {
    Affine::new(match turns {
        0 => [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        1 => [0.0, -1.0, 1.0, 0.0, 0.0, page.x1],
        2 => [-1.0, 0.0, 0.0, -1.0, page.x1, page.y1],
        _ => [0.0, 1.0, -1.0, 0.0, page.y1, 0.0],
    })
}

/// None for text at a slant, such as a watermark.
fn turns_of(transform: Affine) -> Option<usize> {
    let [across, down, ..] = transform.as_coeffs();
    if across.abs() > down.abs() * STRAIGHT {
        Some(if across > 0.0 { 0 } else { 2 })
    } else if down.abs() > across.abs() * STRAIGHT {
        Some(if down > 0.0 { 1 } else { 3 })
    } else {
        None
    }
}

/// In thousandths of the font's size.
fn advance_of(glyph: &Glyph) -> f32 {
    let advance = match glyph {
        Glyph::Outline(glyph) => glyph.advance_width(),
        Glyph::Type3(glyph) => glyph.advance_width(),
    };
    advance.unwrap_or(500.0)
}

impl Drawing {
    pub fn new(page: Rect) -> Self {
        Self { page, clips: vec![page], ..Self::default() }
    }

    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or(self.page)
    }

    /// `glyph` has the character's place and no text. `tracking` is the gap that its run leaves between all letters.
    fn add(&mut self, character: char, glyph: &Word, tracking: f32) {
        if character.is_whitespace() {
            self.spaces += (glyph.right - glyph.left + tracking).max(0.01);
            return;
        }
        let (spaces, last) =
            (std::mem::take(&mut self.spaces), std::mem::replace(&mut self.last, (character, glyph.left)));
        let word = self.words.last_mut().filter(|word| {
            let gap = (glyph.left - word.right - tracking) / glyph.size;
            // A space that takes no room is none.
            let most = if spaces > 0.0 { 0.05 } else { WORD_GAP };
            word.turns == glyph.turns
                && (word.baseline - glyph.baseline).abs() < glyph.size * SAME_BASELINE
                && gap < most
                && glyph.left > last.1 - glyph.size * 0.1
        });
        let is_doubled = character == last.0 && (glyph.left - last.1).abs() < (glyph.right - glyph.left) * 0.3;
        let word = match word {
            Some(_) if is_doubled => return,
            Some(word) => word,
            None => self.words.push_mut(Word { spaces, ..glyph.clone() }),
        };
        word.right = word.right.max(glyph.right);
        match "ﬀﬁﬂﬃﬄ".chars().position(|ligature| character > '\u{FAFF}' && ligature == character) {
            Some(nth) => word.text.push_str(["ff", "fi", "fl", "ffi", "ffl"][nth]),
            None if character.is_control() => word.text.push(UNKNOWN),
            None => word.text.push(if character == '\u{AD}' { '-' } else { character }),
        }
    }

    fn add_rule(&mut self, shape: Rect) {
        let (clipped, page) = (shape.intersect(self.clip().inflate(1.0, 1.0)), self.page.inflate(1.0, 1.0));
        // A rule beyond the page still closes its cells, at the page's edge.
        let on_page = |x: f64, y: f64| Point::new(x.clamp(page.x0, page.x1), y.clamp(page.y0, page.y1));
        let seen = Rect::from_points(on_page(clipped.x0, clipped.y0), on_page(clipped.x1, clipped.y1));
        if seen.width().max(seen.height()) < RULE_WIDTH {
            return;
        }
        if shape.width().min(shape.height()) < RULE_WIDTH {
            self.rules.push(seen);
        } else {
            self.shades.push(seen);
        }
    }
}

impl Device<'_> for Drawing {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, mode: &DrawMode) {
        // Text that is not shown is a program's reading of a scan, which may be wrong in any digit.
        let Some(first) = run.glyphs().first().filter(|_| !matches!(mode, DrawMode::Invisible)) else { return };
        let Some(turns) = turns_of(props.transform * first.transform()) else { return };
        let turn = upright(turns, self.page);
        let (clip, transform) = (turn.transform_rect_bbox(self.clip()), turn * props.transform);
        let font = if let Glyph::Outline(glyph) = &**first { glyph.identifier().font_key() as u32 } else { 0 };
        let scale = |glyph: &PositionedGlyph| glyph.transform().as_coeffs()[0];
        if !self.stretched.contains(&font) && run.glyphs().iter().any(|glyph| scale(glyph) != scale(first)) {
            self.stretched.push(font);
        }
        let is_stretched = self.stretched.contains(&font);
        let placed = |glyph: &PositionedGlyph| {
            let [width, _, _, height, left, baseline] =
                (transform * glyph.transform()).as_coeffs().map(|value| value as f32);
            let width = if is_stretched { height.abs() } else { width };
            let (right, size) = (left + width * advance_of(glyph), (height.abs() * 1000.0).max(0.1));
            Word {
                text: String::new(),
                left,
                right,
                baseline,
                size,
                font,
                turns,
                spaces: 0.0,
                goes_on: true,
                is_mark: false,
            }
        };
        let mut glyphs: Vec<Word> = run.glyphs().iter().map(placed).collect();
        let is_seen = |glyph: &Word| {
            clip.contains(Point::new(
                f64::from(glyph.left + glyph.right) / 2.0,
                f64::from(glyph.baseline - glyph.size * MIDDLE),
            ))
        };
        // What a cell's edge cuts off is still a part of its value.
        if !glyphs.iter().any(is_seen) {
            return;
        }
        glyphs[0].goes_on = false;
        let gaps = glyphs.windows(2).map(|pair| pair[1].left - pair[0].right);
        let tracking =
            gaps.reduce(f32::min).filter(|gap| glyphs.len() > 2 && (0.0..glyphs[0].size * 0.3).contains(gap));
        let earlier = self.words.len();
        for (glyph, place) in run.glyphs().iter().zip(&glyphs) {
            let tracking = tracking.unwrap_or(0.0);
            match glyph.as_unicode() {
                Some(BfString::Char(character)) => self.add(character, place, tracking),
                Some(BfString::String(text)) => {
                    let width = (place.right - place.left) / text.chars().count() as f32;
                    for (nth, character) in text.chars().enumerate() {
                        let left = place.left + width * nth as f32;
                        self.add(character, &Word { left, right: left + width, ..place.clone() }, tracking);
                    }
                }
                None if matches!(&**glyph, Glyph::Outline(glyph) if glyph.outline().is_empty()) => {
                    self.add(' ', place, tracking)
                }
                None => self.add(UNKNOWN, place, tracking),
            }
        }
        // The run may have added to the last of the earlier words, which had a clip of its own.
        let page = turn.transform_rect_bbox(self.page);
        for (nth, word) in self.words.iter_mut().enumerate().skip(earlier.saturating_sub(1)) {
            let Rect { x0, x1, .. } = if nth < earlier { page } else { clip };
            [word.left, word.right] = [word.left, word.right].map(|x| x.clamp(x0 as f32, x1 as f32));
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'_>, mode: &DrawMode) {
        let is_stroked = !matches!(mode, DrawMode::Fill(_));
        let (mut start, mut last, mut outline) = (Point::ZERO, Point::ZERO, None::<Rect>);
        for element in path.iter().chain([PathEl::MoveTo(Point::ZERO)]).map(|element| props.transform * element) {
            let point = element.end_point().unwrap_or(start);
            let step = Rect::from_points(std::mem::replace(&mut last, point), point);
            match element {
                PathEl::MoveTo(_) => {
                    start = point;
                    if let Some(outline) = outline.take() {
                        self.add_rule(outline);
                    }
                }
                PathEl::QuadTo(..) | PathEl::CurveTo(..) => self.curves += 1,
                _ if is_stroked => self.add_rule(step),
                _ => outline = Some(outline.map_or(step, |outline| outline.union(step))),
            }
        }
    }

    fn draw_image(&mut self, image: Image<'_, '_>, props: ImageDrawProps<'_>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        self.pictured += props.transform.transform_rect_bbox(pixels).intersect(self.clip()).area() / self.page.area();
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(clip.path.bounding_box().intersect(self.clip()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_transparency_group(&mut self) {}
}
