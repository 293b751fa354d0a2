//! The options between `/DTL` and `/END`, and which source or target each belongs to.

use std::collections::{BTreeMap, BTreeSet};

use fanfold_mapping::{JoinKind, nearest};
use fanfold_protocol::Diagnostic;

use super::cursor::Cursor;
use super::dictionary::Dictionary;
use super::task::{File, Filter, Infile, Outfile, Side, SortKey, Statistic, Summary, Task, TaskType};
use super::tokens::{Name, Token, tokens};
use super::variables::expand_texts;
use crate::diagnostics::refusal;
use crate::limits::{DICTIONARIES, LIST_ITEMS, TARGETS};
use crate::surroundings::Surroundings;

const ONCE: [&str; 6] = ["/DTL", "/TASKTYPE", "/KEYS", "/GROUPBY", "/PADBYTE", "/COLLATINGSEQUENCE"];
const OTHERS: [&str; 13] = [
    "/DATADICTIONARY",
    "/INFILE",
    "/OUTFILE",
    "/RECORDLAYOUT",
    "/DELIMITEDRECORDLAYOUT",
    "/JOINKEYS",
    "/SUMMARY",
    "/CONDITION",
    "/VALUE",
    "/FILTER",
    "/REFORMAT",
    "/STABLE",
    "/END",
];
/// Each with what DTL has in its place.
const OF_THE_SDK: [(&str, &str); 6] = [
    ("/FIELDS", "/RECORDLAYOUT"),
    ("/INCLUDE", "/FILTER RETAINIF"),
    ("/OMIT", "/FILTER RETAINIF NOT"),
    ("/JOIN", "/TASKTYPE JOIN"),
    ("/SUMMARIZE", "/TASKTYPE AGGREGATE"),
    ("/DERIVEDFIELD", "/VALUE"),
];

/// A layout may have the name of a value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Namespace {
    Layouts,
    /// With conditions and summaries.
    Values,
}

struct Parser<'a> {
    cursor: Cursor,
    surroundings: Surroundings<'a>,
    dictionaries: Vec<Dictionary>,
    task: Task,
    first_lines: BTreeMap<String, u64>,
    /// In lower case.
    names: BTreeSet<(Namespace, String)>,
    /// Standard output, once a `/REFORMAT` with no `/OUTFILE` before it has used it.
    has_implied_target: bool,
}

pub fn parse(text: &str, surroundings: Surroundings) -> Result<Task, Diagnostic> {
    let mut tokens = tokens(text)?;
    check_needs_only_files(&tokens)?;
    expand_texts(&mut tokens, surroundings.variable);
    let mut parser = Parser {
        cursor: Cursor::new(tokens),
        surroundings,
        dictionaries: Vec::new(),
        task: Task { sides: vec![Side::default()], ..Task::default() },
        first_lines: BTreeMap::new(),
        names: BTreeSet::new(),
        has_implied_target: false,
    };
    loop {
        let cut_off = "the task must end with /END. Add it, or check that the file is whole.";
        let option = parser.cursor.take_option().ok_or_else(|| refusal(parser.cursor.line(), cut_off))?;
        if option.is("/END") {
            return parser.finish();
        }
        parser.option(&option)?;
        if !parser.cursor.is_at_option_end() {
            return Err(parser.cursor.unknown(&[]));
        }
    }
}

/// This comes before any other fault, since mending those would be in vain.
fn check_needs_only_files(tokens: &[(Token, u64)]) -> Result<(), Diagnostic> {
    let need = |(token, line): &(Token, u64)| {
        let message = match token {
            Token::Word(word) if word.eq_ignore_ascii_case("SERVERCONNECTION") => {
                "the task needs a server for this file, and Fanfold reads and writes only local files. Copy the file, and take SERVERCONNECTION away."
            }
            Token::Option(option) if option.starts_with("/DB") => {
                "the task needs a database server, and Fanfold reads and writes only local files. Export the table to a file."
            }
            Token::Option(option) if option == "/TASK" => {
                "this is a job, which lists tasks. Run each of its tasks in turn."
            }
            _ => return None,
        };
        Some(refusal(*line, message))
    };
    tokens.iter().find_map(need).map_or(Ok(()), Err)
}

fn standard_stream(line: u64) -> File {
    File { line, path: "-".into(), ..File::default() }
}

impl Parser<'_> {
    fn option(&mut self, option: &Name) -> Result<(), Diagnostic> {
        let Self { cursor, task, .. } = self;
        if ONCE.contains(&option.text.as_str())
            && let Some(first) = self.first_lines.get(&option.text)
        {
            return Err(refusal(option.line, format!("{option} is on line {first} already. Take one away.")));
        }
        self.first_lines.entry(option.text.clone()).or_insert(option.line);
        match option.text.as_str() {
            // Every sort is stable.
            "/STABLE" => {}
            // Variables have one value for the whole run, so it is all the same when they are read.
            "/DTL" if cursor.take("RUNTIMEVARIABLES") => _ = cursor.one_of(&["ON", "OFF"])?,
            "/DTL" => {}
            // No file names it, or the task would have been refused.
            "/SERVERCONNECTION" => cursor.pass_option(),
            "/DATADICTIONARY" if self.dictionaries.len() == DICTIONARIES => {
                return Err(cursor.refusal(format_args!("a task may have at most {DICTIONARIES} dictionaries.")));
            }
            "/DATADICTIONARY" => self.dictionaries.push(cursor.dictionary(self.surroundings)?),
            "/TASKTYPE" => (task.task_type, task.line) = (task_type(cursor)?, option.line),
            "/INFILE" => self.infile()?,
            "/OUTFILE" => self.outfile()?,
            "/JOINKEYS" => self.join_keys()?,
            "/FILTER" => self.filter()?,
            "/REFORMAT" => self.reformat()?,
            "/RECORDLAYOUT" | "/DELIMITEDRECORDLAYOUT" => {
                let layout = cursor.layout(!option.is("/RECORDLAYOUT"))?;
                self.define(Namespace::Layouts, &layout.name)?;
                self.task.layouts.push(layout);
            }
            "/KEYS" => task.keys = cursor.list(sort_key)?,
            "/GROUPBY" => task.groups = cursor.expect("FIELDS").and_then(|()| cursor.list(Cursor::reference))?,
            "/SUMMARY" => {
                let summary = summary(cursor)?;
                self.define(Namespace::Values, &summary.name)?;
                self.task.summaries.push(summary);
            }
            "/CONDITION" | "/VALUE" => {
                let (name, expression) = (cursor.name()?, cursor.expression()?);
                self.define(Namespace::Values, &name)?;
                if self.task.definitions.len() == LIST_ITEMS {
                    return Err(refusal(
                        name.line,
                        format!("a task may have at most {LIST_ITEMS} values and conditions."),
                    ));
                }
                self.task.definitions.push((name, expression));
            }
            "/PADBYTE" => task.pad = Some((cursor.literal()?, option.line)),
            "/COLLATINGSEQUENCE" => {
                cursor.one_of(&["DEFAULT"])?;
                cursor.one_of(&["ASCII"])?;
                task.collates_as_ascii = true;
            }
            _ => return Err(unknown(option)),
        }
        Ok(())
    }

    fn define(&mut self, namespace: Namespace, name: &Name) -> Result<(), Diagnostic> {
        if !self.names.insert((namespace, name.text.to_ascii_lowercase())) {
            return Err(refusal(name.line, format!("{name} is defined twice. Rename one.")));
        }
        Ok(())
    }

    /// The side of the latest `/INFILE`.
    fn side(&mut self) -> &mut Side {
        self.task.sides.last_mut().expect("a task starts with one side")
    }

    fn infile(&mut self) -> Result<(), Diagnostic> {
        let infile = self.cursor.infile(self.surroundings.variable)?;
        if !self.side().join_keys.is_empty() {
            self.task.sides.push(Side::default());
        }
        if self.task.sides.len() > 2 {
            return Err(refusal(
                infile.file.line,
                "a join has two sides. Put this /INFILE before the /JOINKEYS of its own.",
            ));
        }
        let side = self.side();
        if let Some(first) = side.infiles.first()
            && let Some(filter) = side.filters.iter().find(|filter| first.file.line <= filter.line)
        {
            let message = "a /FILTER acts on all files of its source, but this one stands between two. Put it after the last /INFILE.";
            return Err(refusal(filter.line, message));
        }
        side.infiles.push(infile);
        Ok(())
    }

    fn outfile(&mut self) -> Result<(), Diagnostic> {
        if self.has_implied_target {
            let message = "/REFORMAT must follow the /OUTFILE that it is for. Move it there.";
            return Err(refusal(self.task.outfiles[0].file.line, message));
        }
        if self.task.outfiles.len() == TARGETS {
            return Err(self.cursor.refusal(format_args!("a task may have at most {TARGETS} targets.")));
        }
        self.task.outfiles.push(self.cursor.outfile(self.surroundings.variable)?);
        Ok(())
    }

    fn join_keys(&mut self) -> Result<(), Diagnostic> {
        if self.side().infiles.is_empty() || !self.side().join_keys.is_empty() {
            return Err(self.cursor.refusal("it must follow the /INFILE of its own side. Move it there."));
        }
        self.side().join_keys = self.cursor.list(Cursor::reference)?;
        Ok(())
    }

    fn filter(&mut self) -> Result<(), Diagnostic> {
        const KNOWN: [&str; 5] = ["DISCARDFIRST", "DISCARDAFTER", "DISCARDBLANK", "DISCARDSHORT", "RETAINIF"];
        let mut filter = Filter { line: self.cursor.last_line(), ..Filter::default() };
        if self.cursor.is_at_option_end() {
            return Err(self.cursor.lacks(&KNOWN.join(" or ")));
        }
        self.cursor.keywords(&KNOWN, |cursor, keyword| {
            match keyword {
                "DISCARDFIRST" => filter.discard_first = Some(cursor.count()?),
                "DISCARDAFTER" => filter.discard_after = Some(cursor.count()?),
                "DISCARDBLANK" => filter.discards_blank = true,
                "DISCARDSHORT" => filter.discard_short = Some(cursor.count()?),
                _ => filter.condition = Some(cursor.expression()?),
            }
            Ok(())
        })?;
        match self.task.outfiles.last_mut().filter(|_| !self.has_implied_target) {
            Some(target) => target.filters.push(filter),
            None => self.side().filters.push(filter),
        }
        Ok(())
    }

    fn reformat(&mut self) -> Result<(), Diagnostic> {
        let line = self.cursor.last_line();
        let reformat = Some(self.cursor.reformat()?);
        match self.task.outfiles.last_mut() {
            Some(Outfile { reformat: Some(_), .. }) => {
                return Err(refusal(line, "the target has a /REFORMAT already. Put an /OUTFILE before this one."));
            }
            Some(target) => target.reformat = reformat,
            None => {
                self.task.outfiles.push(Outfile { file: standard_stream(line), reformat, ..Outfile::default() });
                self.has_implied_target = true;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Task, Diagnostic> {
        if *self.cursor.peek() != Token::End {
            let stray = self.cursor.peek().to_string();
            self.cursor.advance();
            return Err(refusal(
                self.cursor.last_line(),
                format!("{stray} stands after /END. Move it, or take it away."),
            ));
        }
        if !self.first_lines.contains_key("/TASKTYPE") {
            let message = "the task has no /TASKTYPE. Add one: COPY, SORT, MERGE, AGGREGATE or JOIN.";
            return Err(refusal(self.first_lines["/DTL"], message));
        }
        self.check_options_suit_the_type()?;
        self.take_from_dictionaries();
        let line = self.task.line;
        if self.side().infiles.is_empty() {
            self.side().infiles.push(Infile { file: standard_stream(line), ..Infile::default() });
        }
        if self.task.outfiles.is_empty() {
            self.task.outfiles.push(Outfile { file: standard_stream(line), ..Outfile::default() });
        }
        Ok(self.task)
    }

    /// A name that the task defines prevails, and then the first dictionary's.
    fn take_from_dictionaries(&mut self) {
        for Dictionary { layouts, definitions } in std::mem::take(&mut self.dictionaries) {
            let mut is_new = |namespace, name: &Name| self.names.insert((namespace, name.text.to_ascii_lowercase()));
            self.task.layouts.extend(layouts.into_iter().filter(|layout| is_new(Namespace::Layouts, &layout.name)));
            self.task.definitions.extend(definitions.into_iter().filter(|(name, _)| is_new(Namespace::Values, name)));
        }
    }

    fn check_options_suit_the_type(&self) -> Result<(), Diagnostic> {
        let Task { task_type, line, sides, groups, summaries, .. } = &self.task;
        let (is_join, is_aggregate) = (matches!(task_type, TaskType::Join { .. }), *task_type == TaskType::Aggregate);
        let options = [
            ("/KEYS", matches!(task_type, TaskType::Sort { .. }), "SORT or MERGE"),
            ("/JOINKEYS", is_join, "JOIN"),
            ("/GROUPBY", is_aggregate, "AGGREGATE"),
            ("/SUMMARY", is_aggregate, "AGGREGATE"),
        ];
        for (option, suits, types) in options {
            if !suits && let Some(&line) = self.first_lines.get(option) {
                return Err(refusal(
                    line,
                    format!("{option} needs /TASKTYPE {types}. Change the type, or take it away."),
                ));
            }
        }
        if is_join && (sides.len() < 2 || sides[1].join_keys.is_empty()) {
            return Err(refusal(*line, "a JOIN needs two sides. Give each an /INFILE, and after it its /JOINKEYS."));
        }
        if is_aggregate && groups.is_empty() && summaries.is_empty() {
            return Err(refusal(*line, "an AGGREGATE needs a /GROUPBY or a /SUMMARY."));
        }
        Ok(())
    }
}

fn unknown(option: &Name) -> Diagnostic {
    let known = [&ONCE[..], &OTHERS].concat();
    let message = match (OF_THE_SDK.iter().find(|(older, _)| option.is(older)), nearest(&option.text, &known)) {
        (Some((_, newer)), _) => format!("{option} belongs to the vendor's older SDK language. In DTL, write {newer}."),
        (_, Some(nearest)) => format!("Fanfold does not read the option {option}. Did you mean {nearest}?"),
        _ => format!("Fanfold does not read the option {option}. Take it away, if the result does not depend on it."),
    };
    refusal(option.line, message)
}

fn task_type(cursor: &mut Cursor) -> Result<TaskType, Diagnostic> {
    let name = cursor.one_of(&["COPY", "SORT", "MERGE", "AGGREGATE", "JOIN"])?;
    let known: &[&str] = match name {
        "SORT" => &["NODUPLICATE"],
        "MERGE" => &["NODUPLICATE", "VERIFYORDER"],
        "AGGREGATE" => &["SORTEDOUTPUT", "PRESORTED"],
        "JOIN" => &["UNPAIRED", "LEFTSIDE", "RIGHTSIDE", "ONLY", "SORTEDOUTPUT", "PRESORTED"],
        _ => return Ok(TaskType::Copy),
    };
    let mut given = Vec::new();
    cursor.keywords(known, |_, keyword| {
        given.push(keyword);
        Ok(())
    })?;
    let has = |keyword| given.contains(&keyword);
    let kind = match (has("UNPAIRED"), has("LEFTSIDE"), has("RIGHTSIDE"), has("ONLY")) {
        (false, false, false, false) => JoinKind::Inner,
        (false, ..) => return Err(cursor.refusal("LEFTSIDE, RIGHTSIDE and ONLY need UNPAIRED before them.")),
        (_, true, false, false) => JoinKind::Left,
        (_, true, false, true) => JoinKind::LeftOnly,
        (_, false, true, false) => JoinKind::Right,
        (_, false, true, true) => JoinKind::RightOnly,
        _ => JoinKind::Full,
    };
    Ok(match name {
        "AGGREGATE" => TaskType::Aggregate,
        "JOIN" => {
            TaskType::Join { kind, drops_pairs: kind == JoinKind::Full && has("ONLY"), is_sorted: has("SORTEDOUTPUT") }
        }
        _ => TaskType::Sort { is_merge: name == "MERGE", drops_duplicates: has("NODUPLICATE") },
    })
}

fn sort_key(cursor: &mut Cursor) -> Result<SortKey, Diagnostic> {
    let field = cursor.reference()?;
    let has_way = matches!(cursor.peek(), Token::Word(_));
    let way = has_way.then(|| cursor.one_of(&["ASCENDING", "DESCENDING", "ASC", "DESC"])).transpose()?;
    Ok(SortKey { field, descends: way.is_some_and(|way| way.starts_with("DESC")) })
}

fn summary(cursor: &mut Cursor) -> Result<Summary, Diagnostic> {
    let name = cursor.name()?;
    let statistic = match cursor.one_of(&["TOTAL", "AVERAGE", "MINIMUM", "MAXIMUM", "FIRST", "LAST", "ANY", "COUNT"])? {
        "COUNT" => None,
        "TOTAL" => Some(Statistic::Total),
        "AVERAGE" => Some(Statistic::Average),
        "MINIMUM" => Some(Statistic::Minimum),
        "MAXIMUM" => Some(Statistic::Maximum),
        "LAST" => Some(Statistic::Last),
        _ => Some(Statistic::First),
    };
    let of = statistic.map(|statistic| cursor.reference().map(|field| (statistic, field))).transpose()?;
    let length = if cursor.take("EN") { cursor.length_if_any()? } else { None };
    Ok(Summary { name, of, length })
}
