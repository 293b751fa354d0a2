//! Words make phrases, and phrases make lines.

use hayro_interpret::kurbo::Rect;
use unicode_bidi::ParagraphBidiInfo;

use super::drawing::{Drawing, MIDDLE, SAME_BASELINE, Word, upright};
use super::rules::Rules;

/// Words that belong together.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub font: u32,
    /// The lines that were joined in it.
    pub lines: usize,
    /// The usual width of a character.
    pub pitch: f32,
    /// Whether it runs another way than the page does.
    pub is_turned: bool,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// From left to right. There is at least one.
    pub phrases: Vec<Phrase>,
    pub top: f32,
    pub baseline: f32,
    /// Whether it is a row of ruled cells.
    pub is_ruled: bool,
}

impl From<&Word> for Phrase {
    fn from(word: &Word) -> Self {
        let Word { left, right, baseline, size, font, .. } = *word;
        let pitch = (right - left) / word.text.chars().count() as f32;
        Self { text: word.text.clone(), left, right, baseline, size, font, lines: 1, pitch, is_turned: false }
    }
}

impl Phrase {
    pub fn centre(&self) -> f32 {
        (self.left + self.right) / 2.0
    }

    /// Half way up its letters.
    pub fn middle(&self) -> f32 {
        self.baseline - self.size * MIDDLE
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right
    }

    /// A number, an amount or a date, perhaps with a mark such as `CR`.
    pub fn is_figure(&self) -> bool {
        let digits = self.text.bytes().filter(u8::is_ascii_digit).count();
        let most_letters = if digits > 2 { "CR".len() } else { 0 };
        digits > 0 && self.text.chars().filter(|c| c.is_alphabetic()).count() <= most_letters
    }

    /// Whether it could head a column.
    pub fn is_name(&self) -> bool {
        !self.is_figure() || self.text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
    }

    pub fn is_amount(&self) -> bool {
        self.is_figure() && self.text.trim_end_matches(['.', ',']).contains(['.', ','])
    }

    /// A PDF has Arabic and Hebrew as they stand, from left to right. To reorder them again undoes that.
    pub fn put_in_reading_order(&mut self) {
        if self.text.is_ascii() {
            return;
        }
        let order = ParagraphBidiInfo::new(&self.text, None);
        if order.has_rtl() {
            self.text = order.reorder_line(0..self.text.len()).into();
        }
    }

    /// Whether it has the other's text at the other's place.
    fn holds(&self, other: &Self) -> bool {
        let is_at = |(at, _): (usize, &str)| {
            let off = self.left + self.text[..at].chars().count() as f32 * self.pitch - other.left;
            let most_characters = if at == 0 { 0.4 } else { 2.0 };
            off.abs() < self.pitch * most_characters
        };
        other.right < self.right + self.pitch * 0.4
            && other.left < self.right
            && self.text.match_indices(&other.text).any(is_at)
    }

    pub fn append(&mut self, between: &str, next: &Self) {
        let is_same_line = (next.baseline - self.baseline).abs() < self.size * 0.5;
        // The hyphen stays, since it may be the word's own.
        let is_broken =
            !is_same_line && self.text.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        self.text.extend([if is_broken { "" } else { between }, &next.text]);
        (self.left, self.right) = (self.left.min(next.left), self.right.max(next.right));
        if self.lines == 1 && is_same_line {
            self.pitch = (self.right - self.left) / self.text.chars().count() as f32;
        } else {
            self.lines += next.lines;
        }
    }
}

impl Line {
    /// Whether it names the columns of the next line: it has only words, and those in another font.
    pub fn heads(&self, next: &Self) -> bool {
        let is_other = |phrase: &Phrase| {
            next.phrases.iter().all(|below| below.font != phrase.font || (below.size - phrase.size).abs() > 0.9)
        };
        let is_over = |phrase: &&Phrase| next.phrases.iter().any(|below| below.overlaps(phrase));
        let over = || self.phrases.iter().filter(is_over).count();
        self.phrases.iter().all(|phrase| is_other(phrase) && phrase.is_name())
            && over() >= 2
            && over() * 2 > self.phrases.len().min(next.phrases.len())
    }

    pub fn size(&self) -> f32 {
        self.phrases.iter().map(|phrase| phrase.size).fold(0.0, f32::max)
    }
}

/// Turns the page so that most of its text is upright, and gives that turn with the page's rules.
pub fn turned(drawing: &Drawing, page: Rect) -> (usize, Rules) {
    let letters = |turns: &usize| -> usize {
        drawing.words.iter().filter(|word| word.turns == *turns).map(|word| word.text.len()).sum()
    };
    let turns = (0..4).rev().max_by_key(letters).unwrap_or(0);
    let turn = |shape: &Rect| upright(turns, page).transform_rect_bbox(*shape);
    (turns, Rules::new(drawing.rules.iter().map(turn), drawing.shades.iter().map(turn)))
}

/// Whether a word is more of the phrase that was drawn just before it.
fn continues(word: &Word, last: &Word, has_spaces: bool) -> bool {
    let gap = (word.left - last.right) / word.size;
    let are_digits =
        last.text.ends_with(|c: char| c.is_ascii_digit()) && word.text.starts_with(|c: char| !c.is_alphabetic());
    let most = match word.spaces / word.size {
        _ if word.is_mark => return false,
        _ if are_digits && !word.goes_on => 0.0,
        // Justified text has wider spaces.
        spaces if spaces > 0.0 && spaces < 0.9 => spaces + if are_digits { 0.1 } else { 0.45 },
        _ if word.goes_on || !has_spaces => 0.5,
        _ => 0.0,
    };
    word.turns == last.turns
        && (word.baseline - last.baseline).abs() < word.size * SAME_BASELINE
        && (-0.1..most).contains(&gap)
}

/// Tells whether three or more of the edges are at some place.
fn is_shared(edges: impl Iterator<Item = f32>) -> impl Fn(f32) -> bool {
    let mut edges: Vec<f32> = edges.collect();
    edges.sort_unstable_by(f32::total_cmp);
    move |x| edges.get(edges.partition_point(|edge| *edge < x - 0.1) + 2).is_some_and(|edge| *edge < x + 0.1)
}

/// Text that runs another way is set upright where it ends, or if there is little of it, below the page.
pub fn phrases(words: &[Word], turns: usize, rules: &Rules, page: Rect) -> Vec<Phrase> {
    let has_spaces = words.iter().filter(|word| word.spaces > 0.0).count() * 20 > words.len();
    let (mut found, mut others) = (Vec::new(), Vec::new());
    let is_one = |last: &Word, word: &Word| {
        let rule = || rules.vertical.after(last.right - word.size * 0.2, word.baseline - word.size * MIDDLE);
        continues(word, last, has_spaces)
            && (word.turns != turns || rule().is_none_or(|at| at > word.left + word.size * 0.2))
    };
    // One operation may draw a whole row, and then only its neighbours show where its columns part.
    let phrases = || words.chunk_by(is_one);
    let is_start = is_shared(phrases().map(|words| words[0].left));
    let is_end = is_shared(phrases().map(|words| words[words.len() - 1].right));
    let is_tab = is_shared(words.iter().filter(|word| has_spaces && word.spaces == 0.0).map(|word| word.left));
    let is_parted = |last: &Word, word: &Word| {
        if word.spaces > 0.0 {
            let is_wide = word.left - last.right > (word.spaces + word.size * 0.1).min(word.size * 0.45);
            (is_wide || !word.goes_on) && is_start(word.left)
        } else {
            is_tab(word.left) || is_start(word.left) || (is_end(last.right) && last.text.ends_with(char::is_numeric))
        }
    };
    for words in words.chunk_by(|last, word| is_one(last, word) && !is_parted(last, word)) {
        let mut phrase = Phrase::from(&words[0]);
        words[1..].iter().for_each(|word| phrase.append(" ", &word.into()));
        if words[0].turns == turns {
            found.push(phrase);
            continue;
        }
        let own = Rect::new(
            phrase.left.into(),
            (phrase.baseline - phrase.size * 0.7).into(),
            phrase.right.into(),
            phrase.baseline.into(),
        );
        let place = (upright(turns, page) * upright(words[0].turns, page).inverse()).transform_rect_bbox(own);
        others.push(Phrase {
            left: place.x0 as f32,
            right: place.x1 as f32,
            baseline: place.y1 as f32,
            is_turned: true,
            ..phrase
        });
    }
    if others.len() < 3 {
        others.iter_mut().for_each(|phrase| phrase.baseline = page.x1.max(page.y1) as f32);
    }
    found.extend(others);
    found
}

/// From top to bottom. What is drawn twice, whole or in part, comes once.
pub fn lines(mut phrases: Vec<Phrase>) -> Vec<Line> {
    phrases.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
    let mut lines: Vec<Line> = Vec::new();
    for phrase in phrases {
        let is_on = |line: &&mut Line| {
            let (drop, last) = (phrase.baseline - line.top, line.phrases[0].size);
            let is_under =
                |other: &Phrase| other.overlaps(&phrase) && phrase.baseline - other.baseline > phrase.size * 0.3;
            let is_near = drop < (phrase.size.max(last) * 0.42).min(phrase.size.min(last) * 0.7);
            drop < 0.5 || (is_near && !line.phrases.iter().any(is_under))
        };
        match lines.last_mut().filter(is_on) {
            Some(line) => line.phrases.push(phrase),
            None => lines.push(Line {
                top: phrase.baseline,
                baseline: phrase.baseline,
                phrases: vec![phrase],
                is_ruled: false,
            }),
        }
    }
    for line in &mut lines {
        line.baseline = line.phrases[line.phrases.len() / 2].baseline;
        line.top = line.baseline;
        line.phrases.sort_by(|one, other| one.left.total_cmp(&other.left));
        line.phrases.dedup_by(|next, last| {
            if next.holds(last) {
                std::mem::swap(next, last);
            }
            last.holds(next)
        });
    }
    lines
}

/// Joins the pieces of a word that were drawn apart.
pub fn join_split_words(line: &mut Line, rules: &Rules) {
    line.phrases.dedup_by(|next, last| {
        let is_parted = || rules.vertical.after(last.right - 1.0, last.middle()).is_some_and(|at| at < next.left + 1.0);
        let touches =
            (next.left - last.right).abs() < last.size * 0.1 && (next.size - last.size).abs() < 0.5 && !is_parted();
        if touches {
            last.append("", next);
        }
        touches
    });
}
