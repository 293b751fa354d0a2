//! Floating point of 4 and 8 bytes, big end first: IEEE 754, and IBM's with a sign, a power of 16 and a fraction.

use fanfold_mapping::Storage;

const BIAS: i32 = 64;

/// The number in the fewest digits that give the same bytes, or none if the bytes are no finite number.
pub fn read(storage: Storage, bytes: &[u8]) -> Option<String> {
    let value = match (storage, bytes.try_into()) {
        (Storage::HexFloat, _) => from_hex(bytes)?,
        (_, Ok(single)) => f32::from_be_bytes(single).into(),
        (_, Err(_)) => f64::from_be_bytes(bytes.try_into().ok()?),
    };
    // Adding zero takes the sign from a negative zero.
    let value = Some(value + 0.0).filter(|value| value.is_finite())?;
    let is_same = |text: &String| text.parse().is_ok_and(|value| write(storage, value, 4).as_deref() == Some(bytes));
    let short = (0..9).take_while(|_| bytes.len() == 4).map(|decimals| format!("{value:.decimals$e}")).find(is_same);
    Some(short.unwrap_or_else(|| format!("{value:e}")))
}

/// None if the number is out of the storage's range.
pub fn write(storage: Storage, value: f64, length: usize) -> Option<Vec<u8>> {
    match (storage, length) {
        (Storage::HexFloat, _) => to_hex(value, length),
        (_, 4) => Some(value as f32).filter(|single| single.is_finite()).map(|single| single.to_be_bytes().into()),
        _ => Some(value.to_be_bytes().into()),
    }
}

/// Programs store a fraction with no zero as its first digit, so such bytes are of some other kind.
fn from_hex(bytes: &[u8]) -> Option<f64> {
    let (first, fraction) = bytes.split_first()?;
    let digits = fraction.iter().fold(0, |digits, byte| digits << 8 | u64::from(*byte));
    let size = digits as f64 * 16_f64.powi(i32::from(first & 0x7F) - BIAS - 2 * fraction.len() as i32);
    (digits == 0 || fraction[0] >= 0x10).then_some(if first & 0x80 == 0 { size } else { -size })
}

fn to_hex(value: f64, length: usize) -> Option<Vec<u8>> {
    if value == 0.0 {
        return Some(vec![0; length]);
    }
    let places = 2 * (length as i32 - 1);
    let digits = |power: i32| (value.abs() * 16_f64.powi(places + BIAS - power)).round();
    let power = (0..0x80).collect::<Vec<_>>().partition_point(|power| digits(*power) >= 16_f64.powi(places));
    let digits = Some(digits(power as i32)).filter(|digits| power < 0x80 && *digits >= 16_f64.powi(places - 1))?;
    let mut bytes = (digits as u64).to_be_bytes()[8 - length..].to_vec();
    bytes[0] = power as u8 | u8::from(value < 0.0) << 7;
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_bytes_that_are_read_are_written_the_same() {
        for storage in [Storage::HexFloat, Storage::Float] {
            let all = (0..u32::MAX).step_by(400_009).skip(1).map(u32::to_be_bytes);
            let read_ones: Vec<_> = all.filter_map(|bytes| Some((bytes, read(storage, &bytes)?))).collect();
            assert!(read_ones.len() > 9000);
            for (bytes, text) in read_ones {
                assert_eq!(write(storage, text.parse().unwrap(), 4), Some(bytes.into()), "{text}");
            }
        }
    }
}
