//! What each type of total adds up, and so which checks its record gets.
//!
//! Each figure is held against each column of the rows, under each level of heading, and the level at which most agree
//! is taken. A total that differs may be the very error that a person wants found. So it keeps its check if other
//! totals prove what it should be, and loses it if it seems to be another sort of figure.

use std::ops::Range;

use fanfold_mapping::{Field, Required};

use super::figures::{self, Figure, Proof, Source};
use crate::search::outline::nesting::Nesting;
use crate::search::outline::{Outline, Role};

/// Types of total that are studied.
const LINE_TYPES: usize = 40;

pub struct Total {
    pub line_type: usize,
    /// The level of heading that it stands under.
    pub scope: Option<usize>,
    pub required: Required,
    /// Whether rows go on after it, in the groups that are open.
    pub interrupts: bool,
    /// Each with its check, and the place of the rows' field that it adds up.
    pub fields: Vec<(Field, Option<usize>)>,
    /// A line that calls itself a total, and is not quite the sum of its rows.
    pub differing: Option<usize>,
    /// Whether the reader should find that all its lines agree.
    pub agrees: bool,
}

pub fn find(outline: &Outline, nesting: &Nesting, mut sources: Vec<Source>, fields: &[Field]) -> Vec<Total> {
    let mut studies = study(outline, nesting, &sources);
    // The rows have no column for their count, so its place is where counts agree.
    let proofs = studies.iter().flat_map(|study| study.figures.iter().zip(&study.proofs));
    let is_count = |proof: &Proof| sources[proof.source].field.is_none() && proof.is_beyond_chance();
    let count = proofs.filter(|(_, proof)| proof.as_ref().is_some_and(is_count)).map(|(figure, _)| figure.ink()).next();
    if let Some(ink) = count {
        sources[0].range = ink;
        studies = study(outline, nesting, &sources);
    }
    let proofs = studies.iter().flat_map(|study| study.proofs.iter().flatten());
    let proven = proofs.filter(|proof| proof.is_beyond_chance()).map(|proof| proof.source).collect();
    let all = Studies { outline, studies, proven };
    all.studies.iter().map(|study| all.total(study, &sources, fields)).collect()
}

/// Each type of total, under the scope that suits it best.
fn study<'a>(outline: &Outline<'a, 'a>, nesting: &Nesting, sources: &[Source]) -> Vec<Study<'a>> {
    let mut studies: Vec<Study> = Vec::new();
    for line_type in (0..outline.line_types.len())
        .filter(|&line_type| outline.line_types[line_type].role == Role::Total)
        .take(LINE_TYPES)
    {
        let lines = &outline.line_types[line_type].lines;
        let figures = figures::find(&outline.printout.pick(lines));
        let is_open = |level: &usize| nesting.levels[*level].openings[0] < lines[0];
        let scopes = (0..nesting.levels.len()).rev().filter(is_open).map(Some).chain([None]);
        // Of scopes that do as well, a total that follows another has the outer one.
        let is_followed =
            |other: &&Study| outline.gaps(&outline.line_types[other.line_type].lines).contains(&outline.gap(lines[0]));
        let rank = |study: &Study| {
            let is_taken = studies
                .iter()
                .filter(is_followed)
                .any(|other| other.scope == study.scope && other.may_agree() && other.shares_source(study));
            (study.agreed(), study.required != Required::Never, !is_taken, study.scope)
        };
        let best =
            scopes.map(|scope| Study::new(outline, nesting, line_type, scope, &figures, sources)).max_by_key(rank);
        studies.extend(best.map(|study| Study { figures, ..study }));
    }
    studies
}

/// All the types of total, since what one proves bears on the others.
struct Studies<'a> {
    outline: &'a Outline<'a, 'a>,
    studies: Vec<Study<'a>>,
    /// The sources that some total adds up beyond chance.
    proven: Vec<usize>,
}

impl Studies<'_> {
    fn total(&self, study: &Study, sources: &[Source], fields: &[Field]) -> Total {
        let Study { line_type, scope, required, .. } = *study;
        let interrupts = study.interrupts || self.studies.iter().any(|other| self.comes_before_inner(study, other));
        let mut total =
            Total { line_type, scope, required, interrupts, fields: Vec::new(), differing: None, agrees: true };
        for (figure, proof) in study.figures.iter().zip(&study.proofs) {
            let Some(proof) = proof else { continue };
            let tolerance = (proof.rounded > 0 && self.is_rounded(proof.source)).then_some(proof.rounding);
            let agreed = proof.agreed + if tolerance.is_some() { proof.rounded } else { 0 };
            if self.is_suspect(study, proof) {
                total.differing = Some(self.lines(study)[0]);
            }
            if self.is_checked(study, figure, proof, agreed) {
                let source = &sources[proof.source];
                total.agrees &= agreed == proof.tried;
                total.fields.extend(
                    figure
                        .field(source, source.field.map(|place| &fields[place]), tolerance)
                        .map(|field| (field, source.field)),
                );
            }
        }
        total
    }

    fn lines(&self, study: &Study) -> &[usize] {
        &self.outline.line_types[study.line_type].lines
    }

    fn says_total(&self, study: &Study) -> bool {
        let line = &self.outline.printout.lines[self.lines(study)[0]];
        line.says_total && !line.says_summary && !line.says_page
    }

    /// A total closes the groups inside its own, which must not happen before their totals have come.
    fn comes_before_inner(&self, study: &Study, other: &Study) -> bool {
        let (own, gap) = (self.lines(study), |place: usize| self.outline.gap(place));
        let is_before = |&line: &usize| {
            own[..own.partition_point(|own| *own < line)].last().is_some_and(|&own| gap(own) == gap(line))
        };
        other.scope > study.scope && self.lines(other).iter().any(is_before)
    }

    /// One total that is off by a cent is an error. Rounding shows in several.
    fn is_rounded(&self, source: usize) -> bool {
        let mut rounded =
            self.studies.iter().flat_map(|study| study.proofs.iter().flatten()).filter(|proof| proof.rounded > 0);
        !self.proven.contains(&source) || rounded.any(|proof| proof.source != source || proof.rounded > 1)
    }

    /// A total that differs is checked too, if others show what it should be: the report may be wrong.
    fn is_checked(&self, study: &Study, figure: &Figure, proof: &Proof, agreed: usize) -> bool {
        let (says_total, is_proven) = (self.says_total(study), self.proven.contains(&proof.source));
        let looks_it = says_total && proof.stands_under;
        match proof.tried {
            // It lies beyond the sample, and the whole file will tell.
            0 => looks_it && (is_proven || (self.proven.is_empty() && figure.has_only_amounts())),
            tried if agreed == tried => {
                let is_expected =
                    proof.stands_under && (is_proven || study.proofs.iter().flatten().any(Proof::is_beyond_chance));
                proof.is_beyond_chance() || is_expected || looks_it || (says_total && proof.strength > 0)
            }
            _ if proof.of_other_rows > 0 => false,
            1 if proof.stands_under && is_proven && study.is_borne_out(proof) => true,
            1 => {
                looks_it
                    && is_proven
                    && proof.near + proof.rounded == 1
                    && study.required == Required::Always
                    && !self.has_grand_total(proof.source)
            }
            tried => proof.is_beyond_chance() && agreed * 2 >= tried && agreed + proof.near + proof.rounded == tried,
        }
    }

    fn has_grand_total(&self, source: usize) -> bool {
        let lone = self.studies.iter().filter(|study| study.scope.is_none() && self.lines(study).len() == 1);
        lone.flat_map(|study| study.proofs.iter().flatten()).any(|proof| proof.source == source && proof.agreed == 1)
    }

    /// Whether it is nearly the sum that it says it is, in a file where nothing adds up.
    fn is_suspect(&self, study: &Study, proof: &Proof) -> bool {
        let (lines, first_row) = (&self.outline.printout.lines, self.outline.rows[0]);
        let is_near = proof.stands_under && proof.tried > 0 && proof.near == proof.tried && proof.of_other_rows == 0;
        // A line like it above the rows has what it starts from.
        let has_opening = || {
            self.outline
                .lines_with(|role| role == Role::Other)
                .any(|line| line < first_row && lines[line].shape_key() == lines[self.lines(study)[0]].shape_key())
        };
        self.says_total(study) && is_near && self.proven.is_empty() && !has_opening()
    }
}

/// One type of total under one scope.
struct Study<'a> {
    line_type: usize,
    scope: Option<usize>,
    required: Required,
    interrupts: bool,
    figures: Vec<Figure<'a>>,
    /// The best for each figure.
    proofs: Vec<Option<Proof>>,
}

impl Study<'_> {
    fn new(
        outline: &Outline,
        nesting: &Nesting,
        line_type: usize,
        scope: Option<usize>,
        figures: &[Figure],
        sources: &[Source],
    ) -> Self {
        let (lines, printout) = (&outline.line_types[line_type].lines, outline.printout);
        let openings: &[usize] = scope.map_or(&[], |level| &nesting.levels[level].openings);
        // The rows that each line covers, unless the sample lacks some of them.
        let covered = |nth: usize| {
            let opening = openings[..openings.partition_point(|&opening| opening < lines[nth])].last().copied();
            let from = opening.max(nth.checked_sub(1).map(|last| lines[last]));
            (from.map_or(0, |from| printout.lines[from].run) == printout.lines[lines[nth]].run)
                .then(|| from.map_or(0, |from| outline.gap(from))..outline.gap(lines[nth]))
        };
        let covered: Vec<Option<Range<usize>>> = (0..lines.len()).map(covered).collect();
        let above = |&line: &usize| {
            (0..line)
                .rev()
                .take(8)
                .take_while(|&above| !outline.is_row(above))
                .flat_map(|above| printout.lines[above].numbers())
                .map(|number| number.units)
                .collect()
        };
        let beside: Vec<Vec<i64>> = lines.iter().map(above).collect();
        let proof = |figure: &Figure| {
            let proofs = sources
                .iter()
                .enumerate()
                .map(|(nth, source)| Proof { source: nth, ..figure.held_against(source, &covered, &beside) });
            proofs.filter(|proof| proof.agreed > 0 || proof.stands_under).max_by_key(|proof| {
                (proof.is_beyond_chance() || proof.stands_under, proof.agreed + proof.rounded, proof.stands_under)
            })
        };

        let ends = openings.iter().skip(1).copied().chain([printout.lines.len()]);
        let (mut required, mut interrupts) = (Required::Always, false);
        for (start, end) in openings.iter().copied().chain(scope.is_none().then_some(0)).zip(ends) {
            let own = &lines[lines.partition_point(|&line| line < start)..lines.partition_point(|&line| line < end)];
            let left_over = outline.gap(end) - outline.gap(own.last().copied().unwrap_or(start));
            let is_seen = printout.lines[start].run == printout.lines[end - 1].run
                && (printout.whole
                    || printout.lines.get(end).is_some_and(|next| next.run == printout.lines[start].run));
            interrupts |= scope.is_some() && own.len() > 1 && is_seen;
            required = match left_over {
                _ if left_over == 0 || !is_seen => required,
                1 if required != Required::Never && own.is_empty() => Required::UnlessAlone,
                _ => Required::Never,
            };
        }
        let inner = nesting.levels.get(scope.map_or(0, |level| level + 1)).map(|level| &level.openings);
        let goes_on = |line: &usize| {
            let next = outline
                .rows
                .get(outline.gap(*line))
                .filter(|&&row| printout.lines[row].run == printout.lines[*line].run);
            next.zip(inner).is_some_and(|(row, inner)| {
                inner.partition_point(|opening| opening < line) == inner.partition_point(|opening| opening < row)
            })
        };
        interrupts |= lines.iter().any(goes_on);
        Self {
            line_type,
            scope,
            required,
            interrupts,
            figures: Vec::new(),
            proofs: figures.iter().map(proof).collect(),
        }
    }

    fn agreed(&self) -> usize {
        self.proofs.iter().flatten().map(|proof| proof.agreed + proof.rounded).sum()
    }

    /// One whose rows lie beyond the sample has not been tried.
    fn may_agree(&self) -> bool {
        self.agreed() > 0 || self.proofs.iter().flatten().all(|proof| proof.tried == 0)
    }

    /// Whether each of its lines is shown to be a total of just these rows, by a figure other than this one.
    fn is_borne_out(&self, proof: &Proof) -> bool {
        let mut others = self.proofs.iter().flatten().filter(|other| other.source != proof.source);
        others.any(|other| other.is_beyond_chance() && other.agreed == other.tried)
    }

    fn shares_source(&self, other: &Self) -> bool {
        self.proofs
            .iter()
            .flatten()
            .any(|ours| other.proofs.iter().flatten().any(|theirs| ours.source == theirs.source))
    }
}
