//! Escape sequences, which take no position: PCL's fonts and margins, and a terminal's colours.

use super::scanner::{Scanner, Stop};

impl Scanner<'_> {
    /// Skips what follows an ESC. Where the sequence breaks off, the rest stays as text.
    pub fn skip_pcl(&mut self) -> Result<(), Stop> {
        if self.take_if(|c| c == '[')?.is_some() {
            while self.take_if(|c| ('0'..='?').contains(&c))?.is_some() {}
            return self.take_if(|c| ('@'..='~').contains(&c)).map(drop);
        }
        if self.take_if(|c| ('0'..='~').contains(&c))?.is_some() {
            return Ok(());
        }
        let Some(family) = self.take_if(|c| ('!'..='/').contains(&c))? else { return Ok(()) };
        let group = self.take_if(|c| ('`'..='~').contains(&c))?;
        loop {
            let mut value = 0_usize;
            while let Some(digit) = self.take_if(|c| c.is_ascii_digit() || "+-.".contains(c))? {
                value =
                    digit.to_digit(10).map_or(value, |digit| value.saturating_mul(10).saturating_add(digit as usize));
            }
            let Some(command) = self.take_if(|c| ('@'..='~').contains(&c))? else { return Ok(()) };
            // These commands carry that many bytes of font, picture or raw data.
            if matches!(
                (family, group, command.to_ascii_uppercase()),
                (_, _, 'W') | ('&', Some('p'), 'X') | ('*', Some('b'), 'V')
            ) {
                self.skip_bytes(value)?;
            }
            // A lower-case command is followed by another of the same group.
            if command <= '^' {
                return Ok(());
            }
        }
    }
}
