//! Numbers as robots and spreadsheets write them.

use crate::telemetry::unit::is_unit;

/// The number at the start of `text`, and the bytes that it takes.
#[inline(always)]
pub(super) fn leading(text: &str, decimal_comma: bool) -> Option<(f64, usize)> {
    const POWERS_OF_TEN: [f64; 16] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
    ];
    let bytes = text.as_bytes();
    let start = usize::from(matches!(bytes.first()?, b'-' | b'+'));
    let mut mantissa = 0_u64;
    let mut skip_digits = |mut at: usize| {
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            mantissa = (mantissa.wrapping_mul(10)).wrapping_add(u64::from(digit & 15));
            at = at.wrapping_add(1);
        }
        at
    };
    let point = skip_digits(start);
    let has_point = match bytes.get(point) {
        Some(b'.') => true,
        Some(b',') => decimal_comma && bytes.get(point + 1).is_some_and(u8::is_ascii_digit),
        _ => false,
    };
    let end = if has_point {
        skip_digits(point + 1)
    } else {
        point
    };
    let decimals = end - point - usize::from(has_point);
    let digits = point - start + decimals;
    let exponent_end = match bytes[end..] {
        [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] => skip_digits(end + 2),
        [b'e' | b'E', b'0'..=b'9', ..] => skip_digits(end + 1),
        _ => end,
    };
    if digits == 0 {
        None
    } else if digits < POWERS_OF_TEN.len() && exponent_end == end {
        // Both are exact as floats, so the quotient is the correctly rounded value.
        let mut value = mantissa as i64 as f64;
        if has_point {
            value /= POWERS_OF_TEN[decimals];
        }
        Some((if bytes[0] == b'-' { 0.0 - value } else { value }, end))
    } else {
        Some((long_number(&text[..exponent_end])?, exponent_end))
    }
}

#[cold]
fn long_number(written: &str) -> Option<f64> {
    (written.parse())
        .or_else(|_| written.replace(',', ".").parse())
        .ok()
}

/// A whole value: a number, and the unit that follows it, if any.
#[inline]
pub(super) fn parse(text: &str) -> Option<(f64, &str)> {
    match leading(text, true) {
        Some((value, length)) if length == text.len() => Some((value, "")),
        Some((value, length)) if is_unit(text[length..].trim_start()) => {
            Some((value, text[length..].trim_start()))
        }
        _ => Some((spreadsheet_style(text)?, "")),
    }
}

/// A number with any short word stuck to it, as in `0.4W` or `70°F`. Hexadecimal is no such thing.
pub(super) fn with_unit(text: &str) -> Option<(f64, &str)> {
    let (value, length) = leading(text, true)?;
    let unit = &text[length..];
    let is_a_word = !unit.starts_with(['x', 'X', '/'])
        && (unit.chars()).all(|c| c.is_alphabetic() || "°%/*²³".contains(c));
    let is_hex = unit.len() > 1 && text.chars().all(|c| c.is_ascii_hexdigit()) && unit != "dB";
    ((1..=8).contains(&unit.len()) && is_a_word && !is_hex).then_some((value, unit))
}

/// `−5`, `5-` and `(5)`, or thousands set apart as in `1,234.5`, `1.234,5` and `1 234`.
#[cold]
fn spreadsheet_style(text: &str) -> Option<f64> {
    let negated = (text.strip_prefix(['-', '−']))
        .or_else(|| text.strip_suffix('-'))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let (sign, digits) = match negated {
        Some(digits) => (-1.0, digits),
        None => (1.0, text),
    };
    let first = digits.find(|c: char| !c.is_ascii_digit());
    let mark = first.and_then(|at| digits[at..].chars().next());
    let thousands = mark.filter(|mark| match mark {
        ' ' | '\'' | '’' => true,
        ',' | '.' => digits.matches([',', '.']).count() > 1,
        _ => false,
    });
    let plain = match thousands {
        Some(mark) => {
            let three_digits =
                |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
            let grouped = digits.split(mark).skip(1).all(three_digits);
            (grouped && (1..=3).contains(&first?)).then(|| digits.replace(mark, ""))?
        }
        None => digits.to_owned(),
    };
    let (value, length) = leading(&plain, true)?;
    (length == plain.len() && !plain.starts_with(['-', '+'])).then_some(sign * value)
}

/// The one point or comma in a plain number, and whether it could set off thousands, as in `1,500`.
pub(super) fn mark(text: &str) -> Option<(char, bool)> {
    let digits = text.trim_matches(['-', '−', '(', ')']);
    let (whole, rest) = digits.split_once(['.', ','])?;
    let plain = (whole.bytes().chain(rest.bytes())).all(|byte| byte.is_ascii_digit());
    let grouped = rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    plain.then(|| (char::from(digits.as_bytes()[whole.len()]), grouped))
}

/// What a microcontroller prints in place of a number that it cannot show.
pub(super) fn is_broken(text: &str) -> bool {
    let word = text.trim_start_matches(['-', '+']);
    ["nan", "inf", "infinity", "ovf", "?", "null"]
        .into_iter()
        .any(|broken| word.eq_ignore_ascii_case(broken))
}
