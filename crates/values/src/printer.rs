//! A canonical value in a field's notation: the way back from [`Codec`].

use fanfold_mapping::{Field, FieldType, Sign};
use jiff::civil::{Date, DateTime, Time};

use crate::codec::{Codec, truth_words};
use crate::edited::EditedPicture;
use crate::misfit::Misfit;
use crate::temporal::format_of;

/// A value in parts, since zeros that pad a number go between its sign and its digits.
#[derive(Debug, Default)]
pub struct Printed {
    pub negative: bool,
    pub before: String,
    pub body: String,
}

#[derive(Clone, Debug)]
pub struct Printer {
    field: Field,
    reads_back: Codec,
    words: [String; 2],
    edited: Option<EditedPicture>,
}

impl Printer {
    pub fn new(field: &Field) -> Result<Self, String> {
        let words =
            field.notation.format.as_deref().filter(|_| field.field_type == FieldType::Boolean).unwrap_or("Y/N");
        Ok(Self {
            field: field.clone(),
            reads_back: Codec::new(field)?,
            words: truth_words(words)?,
            edited: EditedPicture::new(field),
        })
    }

    pub fn print(&self, value: &str, out: &mut Printed) -> Result<(), Misfit> {
        out.negative = false;
        out.before.clear();
        out.body.clear();
        match self.field.field_type {
            FieldType::Text => out.body.push_str(value),
            FieldType::Boolean => out.body.push_str(&self.words[usize::from(value != "true")]),
            FieldType::Integer | FieldType::Decimal | FieldType::Float => self.number(value, out)?,
            FieldType::Date | FieldType::Time | FieldType::Datetime => self.moment(value, &mut out.body)?,
        }
        Ok(())
    }

    fn number(&self, value: &str, out: &mut Printed) -> Result<(), Misfit> {
        let field = &self.field;
        let size = value.trim_start_matches('-');
        out.negative = size.len() < value.len();
        if out.negative && field.notation.sign == Some(Sign::None) {
            return Err(Misfit::Negative);
        }
        let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
        if let Some(edited) = &self.edited {
            let digits: String = unpointed(whole, fraction, edited.scale)?.collect();
            return edited.print(out.negative, &digits, &mut out.body);
        }
        match field.notation.implied_decimals.or((field.field_type == FieldType::Integer).then_some(0)) {
            Some(0) => self.group(rescaled(whole, fraction, 0)?.0, &mut out.body),
            Some(scale) => {
                out.body.extend(unpointed(whole, fraction, scale)?);
                out.body.extend(out.body.is_empty().then_some('0'));
            }
            None => {
                let (_, fraction, zeros) = field
                    .writing
                    .decimals
                    .map_or(Ok((whole, fraction, 0)), |scale| rescaled(whole, fraction, scale as i8))?;
                self.group(whole, &mut out.body);
                out.body.extend((fraction.len() + zeros > 0).then(|| field.notation.decimal_mark.unwrap_or('.')));
                out.body.extend(fraction.chars().chain(std::iter::repeat_n('0', zeros)));
            }
        }
        if let Some(most) = field.writing.digits
            && out.body.trim_start_matches('0').bytes().filter(u8::is_ascii_digit).count() > most.into()
        {
            return Err(Misfit::Digits { most: most.into() });
        }
        if field.notation.storage.is_none() {
            self.sign(out);
            out.before.push_str(field.notation.currency.as_deref().unwrap_or(""));
        }
        Ok(())
    }

    /// Zeros on the left, and an exponent, would make the groups wrong.
    fn group(&self, whole: &str, out: &mut String) {
        let grouping =
            self.field.notation.grouping.filter(|_| self.field.notation.pad != Some('0') && !whole.contains('e'));
        for (nth, digit) in whole.chars().enumerate() {
            out.extend(grouping.filter(|_| nth > 0 && (whole.len() - nth).is_multiple_of(3)));
            out.push(digit);
        }
    }

    fn sign(&self, out: &mut Printed) {
        let mark = match (out.negative, self.field.notation.negative.as_deref(), self.field.notation.sign) {
            (true, mark, _) => mark.unwrap_or("-"),
            (false, None, Some(Sign::Leading | Sign::Trailing)) => "+",
            (false, ..) => "",
        };
        let trails = self.field.notation.sign.map_or(mark.contains(char::is_alphabetic), |sign| sign == Sign::Trailing);
        let side = if trails { &mut out.body } else { &mut out.before };
        side.push_str(mark);
    }

    fn moment(&self, value: &str, out: &mut String) -> Result<(), Misfit> {
        let moment = match self.field.field_type {
            FieldType::Time => value.parse().map(|time: Time| Date::ZERO.to_datetime(time)),
            _ => value.parse::<DateTime>(),
        };
        let parts = jiff::fmt::strtime::BrokenDownTime::from(moment.map_err(|_| Misfit::WrongType)?);
        parts.format(format_of(&self.field).trim(), &mut *out).map_err(|_| Misfit::ReadsOtherwise)?;
        // A format may leave out the seconds, but two digits must not stand for another year.
        let keeps = if self.field.field_type == FieldType::Time { "hh".len() } else { "yyyy-mm-dd".len() };
        let is_same = self.reads_back.parse(out.trim_start()).is_ok_and(|read| read[..keeps] == value[..keeps]);
        if is_same { Ok(()) } else { Err(Misfit::ReadsOtherwise) }
    }
}

/// The digits at a scale, with no point and no leading zero.
fn unpointed<'a>(whole: &'a str, fraction: &'a str, scale: i8) -> Result<impl Iterator<Item = char>, Misfit> {
    let (whole, fraction, zeros) = rescaled(whole, fraction, scale)?;
    Ok(whole.chars().chain(fraction.chars()).chain(std::iter::repeat_n('0', zeros)).skip_while(|&digit| digit == '0'))
}

/// The digits on either side of the point at a scale, and how many zeros complete them. None that counts is dropped.
fn rescaled<'a>(whole: &'a str, fraction: &'a str, scale: i8) -> Result<(&'a str, &'a str, usize), Misfit> {
    let (kept, zeros) = (scale.max(0) as usize, usize::from(scale.min(0).unsigned_abs()));
    let (fraction, lost) = fraction.split_at(kept.min(fraction.len()));
    let (whole, also_lost) = whole.split_at(whole.len().saturating_sub(zeros));
    if lost.bytes().chain(also_lost.bytes()).any(|digit| digit != b'0') {
        return Err(Misfit::Decimals);
    }
    Ok((whole, fraction, kept - fraction.len()))
}
