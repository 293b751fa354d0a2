//! Requests that are answered from the sample, at once.

use fanfold_core::Table;
use fanfold_discover::{
    Fitting, Guess, Sample, check_offers, describe, evidence_for, guess, guess_again, guess_parted_by, match_columns,
    named_by_header, refusal, review,
};
use fanfold_mapping::{Change, DocumentSettings, FieldType, Mapping};
use fanfold_protocol::{Fit, Reply, Request, Suggestions};

use super::context::Context;
use super::row_views::table_shape;

const QUICK_GUESS_BYTES: usize = 16 << 10;

pub fn answer(request: &Request, context: &Context) -> Reply {
    match request {
        Request::Guess { in_hand, saved } => guessed(in_hand.as_ref(), saved, context),
        Request::QuickGuess { in_hand } => guessed_quickly(in_hand.as_ref(), context),
        Request::PartBy { delimiter, has_header } => {
            Reply::Parted(guess_parted_by(context.sample, *delimiter, *has_header).mapping)
        }
        Request::Match { table, wanted, choice } => {
            let table = Table::flat(context.mapping, table)
                .map(|table| table_shape(&table, context.mapping))
                .unwrap_or_default();
            let choice = choice.filter(|(place, column)| {
                *place < wanted.len() && column.is_none_or(|column| column < table.columns.len())
            });
            Reply::Matched(match_columns(context.mapping, &table, wanted, choice, context.sample, context.stretches()))
        }
        Request::Answer { hint, earlier } => Reply::Taught(fanfold_discover::answer(
            context.mapping,
            context.sample,
            context.stretches(),
            hint.clone(),
            earlier,
        )),
        Request::GuessAgain => {
            let Guess { mapping, doubts, questions } = guess_again(&context.mapping.input, context.sample);
            let in_hand = Fit::Poor { why: None, followed: None };
            Reply::Guessed { mapping, doubts, questions, in_hand, fitting: Vec::new() }
        }
        Request::NameColumns => Reply::Named(named_by_header(context.mapping, context.sample)),
        Request::Review(doubts) => {
            Reply::Reviewed(review(context.mapping, doubts, context.sample, || context.stretches()))
        }
        Request::Suggest { record_type, place } => suggested(*record_type, *place, context),
        Request::Retype { record_type, places, field_type } => retyped(*record_type, places, *field_type, context),
        // What is left is a search for a text that cannot be searched for.
        _ => Reply::Found(None),
    }
}

fn guessed_quickly(in_hand: Option<&Mapping>, context: &Context) -> Reply {
    let (head, mut opening) = (context.sample.head(), Sample::new(None));
    opening.add(0, head[..head.len().min(QUICK_GUESS_BYTES)].into());
    if context.sample.started().is_some() {
        // The document has been read to its end, so its guess is as quick.
        return Reply::NoQuickGuess;
    }
    let file = Fitting::new(&opening, None);
    Reply::QuickGuess(in_hand.filter(|mapping| file.fits(mapping)).unwrap_or_else(|| file.fresh()).clone())
}

fn guessed(in_hand: Option<&Mapping>, saved: &[Mapping], context: &Context) -> Reply {
    // What another mapping made of a document is not to bind the guess.
    let settings = context
        .sample
        .started()
        .filter(|_| context.mapping.input.document() != DocumentSettings::default())
        .map(|started| started.settings.unlaid());
    let unlaid = settings.as_ref().and_then(|settings| context.sample.under(settings).ok());
    let fresh = guess(unlaid.as_deref().unwrap_or(context.sample));
    let file = Fitting::new(context.sample, Some(fresh.clone()));
    let fitting = Vec::from_iter(saved.iter().filter(|mapping| file.fits(mapping)).map(|mapping| mapping.name.clone()));
    let in_hand = if in_hand.is_some_and(|mapping| file.fits(mapping)) {
        Fit::Good
    } else if !fitting.is_empty() {
        Fit::Poor { why: None, followed: None }
    } else {
        // A mapping that has this file's headings was made for it, whichever was used last.
        let mut kept = in_hand.into_iter().chain(saved);
        let (nearest, followed) = kept.find_map(|mapping| Some((mapping, Box::new(file.followed(mapping)?)))).unzip();
        Fit::Poor { why: nearest.or(in_hand).and_then(|mapping| refusal(mapping, context.sample)), followed }
    };
    Reply::Guessed { mapping: fresh.mapping, doubts: fresh.doubts, questions: fresh.questions, in_hand, fitting }
}

fn suggested(record_type: usize, place: usize, context: &Context) -> Reply {
    let field = context.mapping.record(record_type).and_then(|record| record.fields.get(place));
    let suggestions = field.map(|_| Suggestions {
        readings: evidence_for(context.mapping, record_type, place, context.sample, context.stretches())
            .readings()
            .into_iter()
            .map(|reading| (describe(&reading), reading))
            .collect(),
        checks: if context.mapping.is_flat() {
            Vec::new()
        } else {
            check_offers(context.mapping, record_type, place, context.sample, context.stretches())
        },
    });
    Reply::Suggested { record_type, place, suggestions: suggestions.unwrap_or_default() }
}

fn retyped(record_type: usize, places: &[usize], field_type: Option<FieldType>, context: &Context) -> Reply {
    let change = |&place: &usize| {
        let field = context.mapping.record(record_type)?.fields.get(place).filter(|field| field.origin().is_none())?;
        if field.notation.storage.is_some() {
            let field = field_type.map_or_else(|| field.clone(), |wanted| field.retyped(wanted));
            return Some(Change::Field { record_type, place, field: Box::new(field) });
        }
        let evidence = evidence_for(context.mapping, record_type, place, context.sample, context.stretches());
        let field = match field_type.map(|wanted| (wanted, evidence.clone().lenient().readings_as(wanted))) {
            None => field.read_as(&evidence.safest()),
            Some((_, readings)) if readings.len() == 1 => field.read_as(&readings[0]),
            // Where two notations suit, the plain one leaves rejects whose fixes offer both.
            Some((wanted, _)) => field.retyped(wanted),
        };
        Some(Change::Field { record_type, place, field: Box::new(field) })
    };
    Reply::Retyped(places.iter().filter_map(change).collect())
}
