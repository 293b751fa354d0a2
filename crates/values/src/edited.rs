//! A number laid out by an edited COBOL picture, as a MOVE does it, except that no digit or sign is dropped.

use fanfold_mapping::{Field, picture_runs};

use crate::misfit::Misfit;

#[derive(Clone, Debug)]
pub struct EditedPicture {
    /// One for each position, but for `V`, CR and DB.
    symbols: Vec<char>,
    /// The sign or `$` that is repeated, and so moves up to the first digit.
    floating: Option<char>,
    point: char,
    currency: String,
    /// The digits that it has room for.
    places: usize,
    pub scale: i8,
}

impl EditedPicture {
    pub fn new(field: &Field) -> Option<Self> {
        let runs = picture_runs(field.notation.picture.as_deref()?)?.into_iter().filter(|(symbol, _)| *symbol != 'P');
        let symbols: Vec<char> = runs.flat_map(|(symbol, times)| std::iter::repeat_n(symbol, times as usize)).collect();
        let floating = "+-$".chars().find(|sign| symbols.iter().filter(|symbol| *symbol == sign).count() > 1);
        let point = field.notation.decimal_mark.unwrap_or('.');
        let is_digit = |symbol: &&char| "9Z*".contains(**symbol) || Some(**symbol) == floating;
        // An integer may be grouped by points.
        let is_point = |symbol: char| symbol == 'V' || (symbol == point && field.notation.grouping != Some(point));
        let decimals = symbols.iter().skip_while(|symbol| !is_point(**symbol)).filter(is_digit).count();
        let has_printed_point = is_point(point) && symbols.contains(&point);
        let implied = field.notation.implied_decimals.filter(|_| !has_printed_point);
        Some(Self {
            places: symbols.iter().filter(is_digit).count() - usize::from(floating.is_some()),
            scale: implied.unwrap_or(decimals.min(i8::MAX as usize) as i8),
            point: if is_point(point) { point } else { 'V' },
            currency: field.notation.currency.clone().unwrap_or("$".into()),
            symbols,
            floating,
        })
    }

    /// `digits` are the number's at the picture's scale, with no leading zero.
    pub fn print(&self, negative: bool, digits: &str, out: &mut String) -> Result<(), Misfit> {
        let has = |wanted: &str| self.symbols.iter().any(|symbol| wanted.contains(*symbol));
        if negative && !has("+-cd") {
            return Err(Misfit::Negative);
        }
        let zeros = self.places.checked_sub(digits.len()).ok_or(Misfit::Digits { most: self.places as u32 })?;
        let mut digits = std::iter::repeat_n('0', zeros).chain(digits.chars());
        let shown = |symbol: char| match (symbol, negative) {
            ('$', _) => self.currency.as_str(),
            ('+' | '-', true) => "-",
            ('+', false) => "+",
            ('c', true) => "CR",
            ('d', true) => "DB",
            ('c' | 'd', false) => "  ",
            _ => " ",
        };
        let fill = if has("*") { '*' } else { ' ' };
        let (mut has_started, mut may_float) = (false, false);
        for &symbol in &self.symbols {
            let floats = Some(symbol) == self.floating;
            let digit = if "9Z*".contains(symbol) || (floats && may_float) { digits.next() } else { None };
            let starts =
                symbol == '9' || symbol == 'V' || symbol == self.point || digit.is_some_and(|digit| digit != '0');
            if starts && !has_started && may_float {
                out.pop();
                out.extend(self.floating.map(shown));
            }
            has_started |= starts;
            may_float |= floats;
            match symbol {
                'V' => {}
                _ if digit.is_none() && !floats && "+-$cdB".contains(symbol) => out.push_str(shown(symbol)),
                _ if has_started => out.push(digit.unwrap_or(symbol)),
                _ => out.push(fill),
            }
        }
        // With no 9 to hold a digit, zero is left out whole.
        if zeros == self.places && !has("9*") {
            out.clear();
        }
        Ok(())
    }
}
