//! What the site keeps in the browser: the last mapping, the named ones, and earlier work that has no name.

use fanfold_mapping::Mapping;

use crate::model::command::Command;
use crate::model::screen::Notice;
use crate::model::state::{Mode, State};
use crate::model::stored::StoredMappings;

const LAST: &str = "mapping";
/// Each has a key of its own, so that two tabs cannot undo each other's.
const NAMED: &str = "saved.";
const EARLIER: &str = "earlier.";
/// How many earlier mappings are kept.
const MOST_EARLIER: usize = 12;

impl State {
    /// Takes in all that the browser has stored, by key. Another tab may have changed it.
    pub fn recall(&mut self, stored: &[(String, String)]) {
        let under = |prefix: &'static str| {
            stored
                .iter()
                .filter_map(move |(key, json)| Some((key.strip_prefix(prefix)?, Mapping::from_draft_json(json).ok()?)))
        };
        self.stored.saved = under(NAMED).map(|(_, mapping)| mapping).collect();
        self.stored.saved.sort_by(|one, other| one.name.cmp(&other.name));
        self.stored.earlier =
            under(EARLIER).filter_map(|(number, mapping)| Some((number.parse().ok()?, mapping))).collect();
        self.stored.earlier.sort_by_key(|(number, _)| *number);
        if self.stored.origins == 0 {
            self.stored.start_afresh();
            self.stored.last = under(LAST).map(|(_, mapping)| mapping).next();
            self.mapping = self.stored.last.clone().unwrap_or_default();
        }
    }

    fn store(&mut self, key: String, mapping: Option<&Mapping>) {
        if self.mode == Mode::Site && self.set_aside.is_none() {
            self.commands.push(Command::Store { key, value: mapping.map(Mapping::to_json) });
        }
    }

    pub fn hear_not_stored(&mut self, key: &str) {
        if key.starts_with(NAMED) {
            self.warn("The browser has no room to keep this mapping, or allows none. Save it as a file.");
        } else if !std::mem::replace(&mut self.stored.has_warned, true) {
            self.warn("This browser lets the page store nothing, so the mapping will not survive a reload. Save it from the Mapping menu.");
        }
    }

    /// Makes the mapping the last one.
    pub(crate) fn keep(&mut self) {
        let mapping = self.mapping.clone();
        self.store(LAST.into(), Some(&mapping));
        self.stored.last = Some(mapping);
    }

    /// Keeps an edited mapping where the next file cannot push it out: under its name, or among the earlier ones.
    pub(crate) fn keep_work(&mut self) {
        if self.mode != Mode::Site || self.set_aside.is_some() {
            return;
        }
        match self.stored.named(&self.mapping.name) {
            Some(saved) if *saved == self.mapping => {}
            Some(_) => self.keep_by_name(),
            None if self.work.is_worked_on => self.keep_as_earlier(self.mapping.clone()),
            None => {}
        }
    }

    fn keep_as_earlier(&mut self, mapping: Mapping) {
        let StoredMappings { earlier, own_number, .. } = &mut *self.stored;
        let number = *own_number.get_or_insert(earlier.last().map_or(1, |(last, _)| last + 1));
        earlier.retain(|(other, _)| *other != number);
        earlier.insert(earlier.partition_point(|(other, _)| *other < number), (number, mapping.clone()));
        let oldest: Vec<_> = earlier.drain(..earlier.len().saturating_sub(MOST_EARLIER)).collect();
        oldest.iter().for_each(|(number, _)| self.store(format!("{EARLIER}{number}"), None));
        self.store(format!("{EARLIER}{number}"), Some(&mapping));
    }

    /// What had the name when this work began stays among the earlier ones.
    pub fn keep_by_name(&mut self) {
        let mapping = self.mapping.clone();
        let replaced =
            self.stored.named(&mapping.name).filter(|old| **old != mapping && self.stored.own_number.is_none());
        if let Some(old) = replaced.cloned() {
            self.keep_as_earlier(old);
        }
        self.save(mapping);
    }

    fn save(&mut self, mapping: Mapping) {
        self.store(format!("{NAMED}{}", mapping.name), Some(&mapping));
        let StoredMappings { saved, forgotten, .. } = &mut *self.stored;
        [&mut *saved, forgotten].into_iter().for_each(|list| list.retain(|other| other.name != mapping.name));
        saved.insert(saved.partition_point(|other| other.name < mapping.name), mapping);
    }

    /// A mapping that gets a name is kept under it at once, and no longer among the earlier ones.
    pub fn name_mapping(&mut self, name: &str) {
        let (name, was_named) = (name.trim(), self.stored.named(&self.mapping.name).is_some());
        if name == self.mapping.name {
            return;
        }
        let own = self.stored.own_number.take().filter(|_| !was_named);
        self.stored.earlier.retain(|(number, _)| Some(*number) != own);
        if let Some(number) = own {
            self.store(format!("{EARLIER}{number}"), None);
        }
        let is_worked_on = std::mem::replace(&mut self.work.is_worked_on, false);
        self.edit(|mapping| mapping.name = name.into());
        self.work.is_worked_on = is_worked_on;
        if self.mode == Mode::Site && !name.is_empty() { self.keep_by_name() } else { self.keep_work() }
    }

    pub fn forget_named(&mut self, name: &str) {
        let StoredMappings { saved, forgotten, .. } = &mut *self.stored;
        forgotten.extend(saved.extract_if(.., |mapping| mapping.name == name));
        self.store(format!("{NAMED}{name}"), None);
    }

    pub fn bring_back(&mut self, name: &str) {
        let forgotten = self.stored.forgotten.iter().rfind(|mapping| mapping.name == name).cloned();
        if let Some(mapping) = forgotten {
            self.save(mapping);
        }
    }

    /// Undo brings it back.
    pub fn forget_last(&mut self) {
        self.show(Mapping::default());
        self.store(LAST.into(), None);
        (self.stored.last, self.opening.layout, self.notice) = (None, None, None);
    }

    pub fn forget_earlier(&mut self) {
        for (number, mapping) in std::mem::take(&mut self.stored.earlier) {
            self.store(format!("{EARLIER}{number}"), None);
            self.stored.forgotten_earlier.push(mapping);
        }
    }

    pub fn bring_back_earlier(&mut self) {
        for mapping in std::mem::take(&mut self.stored.forgotten_earlier) {
            self.stored.own_number = None;
            self.keep_as_earlier(mapping);
        }
        self.stored.own_number = None;
    }

    pub fn open_link(&mut self, json: &str) {
        match Mapping::from_draft_json(json) {
            Ok(mapping) => {
                self.end_joining(false);
                self.take_up(mapping);
                self.notice = Some(Notice::Info("The mapping in the link is loaded.".into()));
            }
            Err(error) => self.warn(format!("The mapping in the link was not loaded: {error}")),
        }
    }
}
