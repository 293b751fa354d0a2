//! A page's rules, and the cells that they enclose.

use std::ops::Range;

use hayro_interpret::kurbo::Rect;

/// Rules that are nearer, in points, are one.
const NEAR: f32 = 2.0;

#[derive(Clone)]
struct Rule {
    at: f32,
    span: Range<f32>,
}

/// Those of one direction, in order.
pub struct Parallels(Vec<Rule>);

pub struct Rules {
    pub horizontal: Parallels,
    pub vertical: Parallels,
    /// The horizontal ones, with the tops and bottoms of shades.
    borders: Parallels,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub left: f32,
    pub right: f32,
    pub top: f32,
    pub bottom: f32,
}

impl Parallels {
    fn new(mut rules: Vec<Rule>) -> Self {
        rules.sort_by(|one, other| one.at.total_cmp(&other.at));
        let mut at = f32::MIN;
        for rule in &mut rules {
            at = if rule.at - at > NEAR { rule.at } else { at };
            rule.at = at;
        }
        rules.sort_by(|one, other| one.at.total_cmp(&other.at).then(one.span.start.total_cmp(&other.span.start)));
        rules.dedup_by(|next, rule| {
            let goes_on = next.at == rule.at && next.span.start < rule.span.end + NEAR;
            rule.span.end = if goes_on { rule.span.end.max(next.span.end) } else { rule.span.end };
            goes_on
        });
        Self(rules)
    }

    /// The first past `at` that reaches `along`.
    pub fn after(&self, at: f32, along: f32) -> Option<f32> {
        let later = &self.0[self.0.partition_point(|rule| rule.at <= at)..];
        later.iter().find(|rule| rule.span.contains(&along)).map(|rule| rule.at)
    }

    fn before(&self, at: f32, along: f32) -> Option<f32> {
        let earlier = &self.0[..self.0.partition_point(|rule| rule.at <= at)];
        earlier.iter().rfind(|rule| rule.span.contains(&along)).map(|rule| rule.at)
    }
}

impl Rules {
    pub fn new(shapes: impl Iterator<Item = Rect>, shades: impl Iterator<Item = Rect>) -> Self {
        let (mut horizontal, mut vertical) = (Vec::new(), Vec::new());
        for shape in shapes {
            if shape.width() > shape.height() {
                horizontal.push(Rule { at: shape.center().y as f32, span: shape.x0 as f32..shape.x1 as f32 });
            } else {
                vertical.push(Rule { at: shape.center().x as f32, span: shape.y0 as f32..shape.y1 as f32 });
            }
        }
        let sides =
            |shade: Rect| [shade.y0, shade.y1].map(|at| Rule { at: at as f32, span: shade.x0 as f32..shade.x1 as f32 });
        let borders = Parallels::new(shades.flat_map(sides).chain(horizontal.iter().cloned()).collect());
        Self { horizontal: Parallels::new(horizontal), vertical: Parallels::new(vertical), borders }
    }

    /// The borders above and below a point.
    pub fn band_at(&self, x: f32, y: f32) -> Option<(f32, f32)> {
        self.borders.before(y, x).zip(self.borders.after(y, x))
    }

    pub fn cell_at(&self, x: f32, y: f32) -> Option<Cell> {
        let (left, right) = (self.vertical.before(x, y)?, self.vertical.after(x, y)?);
        // An underline is no side of a cell, and reaches neither corner.
        let near = |at: &f32| self.horizontal.after(at - 0.1, left + NEAR * 1.5) == Some(*at);
        let top =
            std::iter::successors(self.horizontal.before(y, x), |at| self.horizontal.before(at - 0.1, x)).find(near)?;
        let bottom =
            std::iter::successors(self.horizontal.after(y, x), |at| self.horizontal.after(*at, x)).find(near)?;
        Some(Cell { left, right, top, bottom })
    }
}
