//! Takes in the preview's replies.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Envelope, Event, Fit, Question, Reply, Request};

use crate::model::cursor::Focus;
use crate::model::early;
use crate::model::screen::Notice;
use crate::model::seen::Window;
use crate::model::session::QuickGuess;
use crate::model::state::State;

impl State {
    /// What the preview reports.
    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Reply(envelope) => {
                let Envelope { revision, reply } = *envelope;
                if revision == self.session.revision {
                    self.take(reply);
                }
            }
            Event::Size(bytes) => {
                if let Some(file) = &mut self.file {
                    file.unpacked_size = bytes;
                }
            }
            Event::Failed(error) => self.seen.failure = Some(error),
            Event::Progress { .. } | Event::Done(_) => {}
        }
    }

    fn take(&mut self, reply: Reply) {
        use Reply::{Expects, Guessed, Matched, Named, Parted, Retyped, Taught};
        if matches!(reply, Retyped(_) | Taught(_) | Parted(_) | Named(_) | Matched(_) | Expects(_) | Guessed { .. }) {
            self.session.awaits_edit = false;
        }
        // By now the first rows have been asked for, and will be answered first.
        let shows = matches!(reply, Reply::Lines { .. } | Reply::Extent(_) | Reply::Checked(_));
        if shows && self.session.quick_guess == QuickGuess::Showing {
            self.session.quick_guess = QuickGuess::Guessing;
            self.ask_for_guess();
        }
        match reply {
            Reply::QuickGuess(mapping) => self.take_quick_guess(mapping),
            Reply::NoQuickGuess => self.ask_for_guess(),
            Guessed { mapping, doubts, questions, in_hand, fitting } => {
                self.take_guess(mapping, (questions, doubts), in_hand, fitting)
            }
            Parted(parted) => self.edit(|mapping| (mapping.input, mapping.records) = (parted.input, parted.records)),
            Named(named) => self.replace(None, named),
            Matched(matched) => self.take_matches(matched),
            Retyped(changes) => {
                self.take_types(changes);
                self.notice = self.session.remark.take().or(self.notice.take());
            }
            Taught(Ok(taught)) => self.take_lesson(taught),
            Taught(Err(why)) => self.warn(why),
            Reply::Tried { index, lesson, effect } => self.take_effect(index, lesson, effect),
            Reply::Expects(expect) if self.mapping.expect == expect => {}
            Reply::Expects(expect) => {
                self.mapping.expect = expect;
                self.keep();
                self.keep_work();
            }
            Reply::Found(place) => match (place, self.session.search.take()) {
                (Some(place), _) => self.reveal(&place),
                (None, search) => self.notice = search.map(|(_, message)| Notice::Info(message)),
            },
            reply => self.see(reply),
        }
    }

    /// The replies that change nothing but what is on show.
    fn see(&mut self, reply: Reply) {
        let seen = &mut self.seen;
        match reply {
            Reply::Unpacking { share, size, sheets } => {
                if let Some(file) = &mut self.file {
                    (file.unpacked_share, file.unpacked_size, file.sheets) = (share, size, sheets);
                }
            }
            Reply::Compiled(Ok(tables)) => {
                (seen.refusal, seen.tables) = (None, tables);
                self.ask_for_sure_matches();
            }
            Reply::Compiled(Err(error)) => {
                (seen.tables, seen.checked, seen.readings, seen.rows, seen.family) = Default::default();
                seen.refusal = Some(error);
            }
            Reply::Extent(extent) => {
                let last = extent.done.then(|| extent.lines.saturating_sub(1));
                seen.extent = extent;
                if let Some(last) = last {
                    self.stay_within(last);
                }
            }
            Reply::Checked(checked) => {
                (seen.checked, seen.checked_is_current) = (checked.into(), true);
                self.follow_check();
            }
            Reply::Reviewed(review) => {
                (seen.review, seen.review_is_current) = (Some(review), true);
                self.resume_download();
            }
            Reply::Readings { first, readings } => {
                seen.readings = Window { first, items: readings }.into();
                if self.session.awaits_reading {
                    self.focus_under_cursor();
                }
            }
            Reply::Steps(shapes) => self.take_shapes(shapes),
            Reply::Lines { first, lines } => seen.lines = Window { first, items: lines }.into(),
            Reply::Rows { columns, rows, .. } => seen.rows = (columns.start, rows).into(),
            Reply::Family { members, cut_short } => seen.family = (members, cut_short),
            Reply::Probed { offset, bytes, .. } => seen.probed = (!bytes.is_empty()).then_some((offset, bytes)),
            Reply::Output(view) => seen.output = Some(view),
            Reply::Suggested { record_type, place, suggestions } => {
                seen.suggestions = Some(((record_type, place), suggestions))
            }
            Reply::Distributed { record_type, place, distribution } => {
                seen.distribution = Some(((record_type, place), distribution))
            }
            _ => {}
        }
    }

    fn follow_check(&mut self) {
        if self.seen.checked.done {
            // Some lines are known for rejects only when the pass has come to the end.
            self.session.asked.retain(|request| matches!(request, Request::Review(_) | Request::Try { .. }));
        }
        if self.session.first_focus.take() == Some(self.focus) {
            self.focus = Focus::on_record_type(self.main_record_type().unwrap_or(0));
        }
        if self.session.awaits_problem && (self.seen.checked.done || !self.seen.checked.problems.is_empty()) {
            self.session.awaits_problem = false;
            self.reveal_first_problem();
        }
    }

    /// What the person has changed while waiting, if anything, as it would be in `fresh`.
    fn early_edits_in(&mut self, fresh: &Mapping) -> Option<Mapping> {
        let base = self.early.base.take()?;
        let edited = std::mem::replace(&mut self.mapping, base);
        Some(early::merged(&self.mapping, &edited, fresh, self.session.quick_guess != QuickGuess::None))
    }

    fn take_quick_guess(&mut self, quick_guess: Mapping) {
        let edited = self.early_edits_in(&quick_guess);
        self.show(quick_guess);
        self.session.quick_guess = QuickGuess::Showing;
        if let Some(edited) = edited {
            self.replace(None, edited);
        }
    }

    fn take_guess(
        &mut self,
        guess: Mapping,
        open: (Vec<Question>, Vec<Diagnostic>),
        fit: Fit,
        mut fitting: Vec<String>,
    ) {
        let (is_new_file, is_sample) = (!self.is_mapped(), self.session.is_sample);
        let has_own_input = !is_new_file && self.work.has_own_input;
        let last = self.stored.last.clone().filter(|last| is_new_file && !is_sample && !last.records.is_empty());
        let last = last.filter(|last| *last != guess);
        let suitable =
            last.clone().filter(|_| fit == Fit::Good).or_else(|| self.stored.named(fitting.first()?).cloned());
        let edited = self.early_edits_in(suitable.as_ref().unwrap_or(&guess));
        if let Some(suitable) = suitable {
            fitting.retain(|name| *name != suitable.name);
            self.take_up(suitable);
            self.notice = Some(Notice::Kept { others: fitting });
        } else {
            // Only a known format's guess has a name. Then there is nothing to choose, and nothing to keep.
            let is_known_format = !guess.name.is_empty();
            let last = last.filter(|last| !is_known_format || guess.name == last.name);
            self.show(guess);
            self.work.learn(Vec::new(), Some(open));
            (self.work.asks_sheet, self.work.has_own_input) = (is_new_file, has_own_input);
            let can_follow = matches!(fit, Fit::Poor { followed: Some(_), .. });
            self.notice = (last.is_some() || can_follow).then_some(Notice::Choice(fit));
            if self.notice.is_none() && !is_sample && !is_known_format {
                self.keep();
            }
        }
        if let Some(edited) = edited {
            let notice = self.notice.take_if(|notice| matches!(notice, Notice::Kept { .. }));
            self.replace(None, edited);
            self.notice = notice.or(self.notice.take());
        }
        if let Some(request) = self.early.request.take() {
            self.ask_for_edit(request);
        }
    }
}
