//! The role of each line of a group, from the fitted odds and from what a person has said.

use fanfold_protocol::Meaning;

use super::{LineClass, Outline, Role};
use crate::search::features::{Features, RoleFeatures};
use crate::search::printout::word::Sort;
use crate::search::printout::wording::{label, lead};
use crate::search::rows::CERTAIN;
use crate::search::shares::{flag, share_of};
use crate::search::weights::Weights;

/// Odds that are added for a line that has values, since a spare column costs less than a lost one.
const LEAD: f32 = 1.5;
/// The share that stands for all but the odd one.
const NEARLY_ALL: f32 = 0.9;

/// On a line being a heading, more of the row above it, and the start of the row below it.
#[derive(Clone, Copy)]
struct Odds {
    heading: f32,
    below: f32,
    above: f32,
}

impl Odds {
    fn best(self) -> f32 {
        self.heading.max(self.below).max(self.above)
    }

    /// By how much the verdict wins. Having no role has odds of 0.
    fn margin(self) -> f32 {
        let second = self.heading.min(self.below).max(self.heading.max(self.below).min(self.above));
        if self.best() > 0.0 { self.best() - second.max(0.0) } else { -self.best() }
    }
}

/// What holds for all the lines of a group.
struct Group<'a> {
    outline: &'a Outline<'a, 'a>,
    is_for_each_row: bool,
    /// Whether it comes before the first row and again later, with the same first word and other values.
    opens_groups: bool,
    /// Whether each row has one of its lines, which starts with a number or a code.
    has_own_figures: bool,
    /// Whether each of its lines is straight under another that is no row.
    is_under_heading: bool,
    /// Whether a total parts each of its lines from the row above.
    is_after_total: bool,
    /// Whether its lines stand over rows that have a number or a code of their own there.
    is_over_codes: bool,
    /// Whether the rows are forms, and it is a label that many of them have, in the run of lines that each starts.
    is_label_of_form: bool,
}

/// Each role comes with its margin, unless a person has settled it.
pub fn roles(
    outline: &Outline,
    lines: &[usize],
    features: &[RoleFeatures],
    line_hints: &[(usize, Meaning)],
    weights: &Weights,
) -> Vec<(Role, Option<f32>)> {
    let group = Group::new(outline, lines, features);
    let hints: Vec<_> = line_hints.iter().filter(|(place, _)| lines.binary_search(place).is_ok()).collect();
    let introduces = |place: usize| outline.printout.lines[place].line().text().as_str().trim_end().ends_with(':');
    // Where hints differ, a line follows its own, or else the last about one that ends as it does.
    let hinted = |place: usize| {
        let is_alike = |other: usize| introduces(other) == introduces(place);
        let goes_for = |(other, meaning): &&&(usize, Meaning)| {
            *meaning != Meaning::Continuation || is_alike(*other) || !introduces(place)
        };
        hints
            .iter()
            .filter(goes_for)
            .max_by_key(|(other, _)| (*other == place, is_alike(*other)))
            .map(|(_, meaning)| *meaning)
    };
    // A hint goes also for lines that start where its own does, and that would have no role.
    let first = &outline.printout.lines[lines[0]];
    let is_beside = |(place, meaning): &&(usize, Meaning)| {
        let line = &outline.printout.lines[*place];
        matches!(meaning, Meaning::Continuation | Meaning::GroupHeading)
            && line.start() == first.start()
            && label(line) == label(first)
    };
    let beside = line_hints.iter().rfind(is_beside).map(|(_, meaning)| *meaning);

    let models = [&weights.heading, &weights.below, &weights.above];
    let each: Vec<[f32; 3]> =
        features.iter().map(Features::values).map(|values| models.map(|model| model.odds_of(&values))).collect();
    let mean = [0, 1, 2].map(|nth| each.iter().map(|odds| odds[nth]).sum::<f32>() / each.len() as f32);
    let role = |((own, features), &place): ((&[f32; 3], &RoleFeatures), &usize)| {
        // A heading goes mostly by its group, and the start of a row mostly by itself.
        let blend = |nth: usize, own_share: f32| own[nth] * own_share + mean[nth] * (1.0 - own_share);
        let odds =
            group.leaning(Odds { heading: blend(0, 0.25), below: blend(1, 0.5), above: blend(2, 0.75) }, features);
        let is_near_rows = features.distance_above.min(features.distance_below) < 2.0
            && features.before_rows + features.after_rows == 0.0;
        let weighed = group.weighed(odds, features);
        let follows_neighbour = weighed == Role::Other && is_near_rows && features.says_page + features.is_total == 0.0;
        match hinted(place).or(beside.filter(|_| follows_neighbour)) {
            Some(meaning) if meaning != Meaning::Detail => (group.hinted(meaning, odds, features), None),
            _ => (weighed, Some(odds.margin())),
        }
    };
    each.iter().zip(features).zip(lines).map(role).collect()
}

impl<'a> Group<'a> {
    fn new(outline: &'a Outline, lines: &[usize], all: &[RoleFeatures]) -> Self {
        let (printed, features) = (outline.printout.pick(lines), &all[0]);
        let is_for_each_row = features.group_for_each_row > NEARLY_ALL;
        let has_one_lead =
            share_of(&printed, |line| line.words[0].sort == Sort::Text && lead(line) == lead(printed[0])) > NEARLY_ALL;
        let comes_again = outline.gaps(lines).iter().filter(|gap| **gap < outline.rows.len()).count() > 1;
        let leads_each_run = features.group_for_each_break.min(features.group_leads_to_rows) > NEARLY_ALL
            && lines.len() > 2
            && features.group_for_each_row < 0.5;
        let has_amounts = share_of(all, |features| features.figures_in_columns > 0.0) > 0.8
            && printed.iter().flat_map(|line| &line.words).any(|word| word.sort == Sort::Amount);
        let is_regular = ((has_one_lead && comes_again) || leads_each_run) && features.group_in_one_gap <= 2.0;
        let is_under = |(features, &place): (&RoleFeatures, &usize)| {
            features.distance_above > 0.0
                && outline.printout.touches_above(place)
                && outline.classes[place - 1] == LineClass::Other
        };
        let is_after_total = |&place: &usize| {
            let above = outline.classes[..place].iter().rfind(|own| matches!(own, LineClass::Row | LineClass::Total));
            above == Some(&LineClass::Total)
        };
        let is_over_code = |&place: &usize| {
            let (line, row) = (&outline.printout.lines[place], outline.rows.get(outline.gap(place)));
            let below = row.and_then(|&row| outline.printout.lines[row].words.first());
            below.is_some_and(|word| word.start == line.start() && word.sort.has_digits())
        };
        Self {
            outline,
            is_label_of_form: features.is_form > 0.0
                && features.has_label > 0.0
                && features.group_for_each_row >= 0.5
                && share_of(all, |features| features.breaks_above == 0.0 && features.before_rows == 0.0) >= 0.5
                && share_of(all, |features| features.before_rows == 0.0 && features.after_rows > 0.0) > 0.0,
            is_over_codes: share_of(lines, is_over_code) > NEARLY_ALL,
            is_after_total: lines.iter().all(is_after_total),
            is_for_each_row,
            opens_groups: features.group_opens > 0.0 && features.group_varies > 1.0 && is_regular && !has_amounts,
            has_own_figures: is_for_each_row
                && features.group_in_one_gap < 1.1
                && share_of(&printed, |line| line.phrases[0].sort.has_digits()) > NEARLY_ALL,
            is_under_heading: features.before_rows > 0.0 && all.iter().zip(lines).all(is_under),
        }
    }

    /// Rules out what cannot be, and leans towards keeping what has a value for each row or each group.
    fn leaning(&self, Odds { heading, below, above }: Odds, features: &RoleFeatures) -> Odds {
        let [is_total, is_form, has_label, opens] =
            [features.is_total, features.is_form, features.has_label, features.group_opens]
                .map(|feature| feature > 0.0);
        let has_values = features.group_varies > 1.0 && features.says_page == 0.0 && features.group_in_one_gap < 1.5;
        let is_sum = is_total && !is_form && features.figures_in_columns > 0.0;
        let has_value_for_each = has_values && self.is_for_each_row && self.outline.rows.len() > 2 && !is_sum;
        let is_of_each_row = has_value_for_each || (is_form && has_label && features.group_size > 1.0);

        let mut heading =
            heading + flag(has_values && opens && !is_total) * LEAD * (1.0 + flag(is_of_each_row || has_label));
        // The next such line may lie beyond the sample.
        let heads_first_rows = has_label
            && !is_form
            && features.before_rows > 0.0
            && features.figures_in_columns + features.above_column_headings + features.distance_below == 0.0
            && self.outline.headings.main().is_some()
            && !self.outline.printout.whole;
        if (self.opens_groups || heads_first_rows) && !is_total && features.says_page == 0.0 {
            heading = heading.max(LEAD / 2.0);
        }
        if self.is_label_of_form && features.before_rows == 0.0 {
            return Odds { heading: -CERTAIN, below: CERTAIN, above: -CERTAIN };
        }
        Odds {
            heading: heading - features.after_rows * CERTAIN,
            below: below + flag(is_of_each_row && !opens) * 3.0 * LEAD - features.before_rows * CERTAIN,
            above: above - features.distance_below * CERTAIN,
        }
    }

    fn weighed(&self, odds: Odds, features: &RoleFeatures) -> Role {
        let comes_before_each = self.is_for_each_row && features.group_opens > 0.0;
        let is_out_of_columns = features.keeps_to_texts + features.keeps_to_columns == 0.0 && features.phrases > 1.0;
        let may_wrap_above = !comes_before_each
            && !is_out_of_columns
            && self.outline.period == 1
            && features.is_form == 0.0
            && !self.is_over_codes;
        match odds.best() {
            ..=0.0 if features.is_total > 0.0 && features.before_rows == 0.0 => Role::Total,
            ..=0.0 => Role::Other,
            best if best == odds.below => self.more(features),
            best if best == odds.above && may_wrap_above => Role::Wrap { above: true },
            _ => Role::Heading,
        }
    }

    fn hinted(&self, meaning: Meaning, odds: Odds, features: &RoleFeatures) -> Role {
        match meaning {
            Meaning::GroupHeading if features.after_rows == 0.0 => Role::Heading,
            // It becomes a part of the heading above it.
            Meaning::Continuation if self.is_under_heading => Role::Heading,
            Meaning::Continuation if odds.above > odds.below && features.keeps_to_columns > 0.0 => {
                Role::Wrap { above: true }
            }
            Meaning::Continuation if self.is_after_total && features.distance_below == 0.0 => {
                Role::Wrap { above: true }
            }
            Meaning::Continuation if features.before_rows == 0.0 => self.more(features),
            Meaning::Continuation => Role::Heading,
            Meaning::Total => Role::Total,
            Meaning::PageHeading if odds.heading > 0.0 => Role::Heading,
            _ => Role::Other,
        }
    }

    /// The role of a line that adds to the row above it.
    fn more(&self, features: &RoleFeatures) -> Role {
        let is_in_columns = self.outline.period == 1 && features.is_form == 0.0 && features.keeps_to_texts > 0.0;
        // A wrapped text may have a colon in it.
        let could_be_text = features.has_label == 0.0
            || (features.starts_column == 0.0 && features.column_number > 0.0 && features.group_for_each_row < 0.5);
        if is_in_columns && could_be_text && !self.has_own_figures {
            Role::Wrap { above: false }
        } else {
            Role::Part { heading: None }
        }
    }
}
