//! How a variable lies in an AVR's memory, and its value in words.

use crate::text::printable;

const MOST_ITEMS: usize = 16;
const MOST_LETTERS: usize = 60;

pub(super) enum Shape {
    Whole(Whole),
    /// A `double` is one too.
    Float,
    Bool,
    Letter,
    Named(Whole, Vec<(i128, String)>),
    Pointer,
    /// The address of letters that end in a zero.
    Text,
    Array {
        item: Box<Shape>,
        count: usize,
        stride: usize,
    },
    Members(Vec<Member>),
}

/// An integer, which may take only some of its bytes' bits.
#[derive(Clone, Copy)]
pub(super) struct Whole {
    pub is_signed: bool,
    pub lowest_bit: u8,
    /// From 1 to 64.
    pub bits: u8,
}

pub(super) struct Member {
    pub name: String,
    pub offset: usize,
    pub shape: Shape,
}

impl Whole {
    fn read(self, ram: &[u8], at: usize) -> Option<i128> {
        let length = (usize::from(self.lowest_bit) + usize::from(self.bits)).div_ceil(8);
        let bytes = ram.get(at..)?.get(..length)?.iter().rev();
        let all = bytes.fold(0_u128, |all, &byte| all << 8 | u128::from(byte));
        let spare = 128 - u32::from(self.bits);
        let topmost = all.checked_shr(self.lowest_bit.into())? << spare;
        Some(match self.is_signed {
            true => topmost as i128 >> spare,
            false => (topmost >> spare) as i128,
        })
    }
}

impl Shape {
    /// `None` where it lies outside the RAM.
    pub fn read(&self, ram: &[u8], at: usize) -> Option<String> {
        let rest = ram.get(at..)?;
        let address = || Some(u16::from_le_bytes(*rest.first_chunk()?));
        Some(match self {
            Self::Whole(whole) => whole.read(ram, at)?.to_string(),
            Self::Float => format!("{:?}", f32::from_le_bytes(*rest.first_chunk()?)),
            Self::Bool => (*rest.first()? != 0).to_string(),
            Self::Letter => match *rest.first()? {
                letter @ b' '..=b'~' => format!("'{}' ({letter})", char::from(letter)),
                other => (other as i8).to_string(),
            },
            Self::Named(whole, names) => {
                let number = whole.read(ram, at)?;
                let named = names.iter().find(|(known, _)| *known == number);
                named.map_or_else(|| number.to_string(), |(_, name)| name.clone())
            }
            Self::Pointer | Self::Text if address()? == 0 => "null".to_owned(),
            Self::Text if let Some(text) = ram.get(usize::from(address()?)..) => as_text(text),
            Self::Pointer | Self::Text => format!("{:#x}", address()?),
            Self::Array { item, count, .. }
                if matches!(**item, Self::Letter) && is_text(rest.get(..*count)?) =>
            {
                as_text(&rest[..*count])
            }
            Self::Array {
                item,
                count,
                stride,
            } => {
                let items = (0..MOST_ITEMS.min(*count)).map(|n| item.read(ram, at + n * stride));
                let more = (*count > MOST_ITEMS).then(|| Some(format!("… {count} in all")));
                format!("[{}]", joined(items.chain(more))?)
            }
            Self::Members(members) => {
                let read = |member: &Member| {
                    let value = member.shape.read(ram, at + member.offset)?;
                    Some(format!("{}: {value}", member.name))
                };
                format!("{{{}}}", joined(members.iter().map(read))?)
            }
        })
    }
}

/// It stops once there is more than a screen could show, so that nested arrays cost little.
fn joined(parts: impl Iterator<Item = Option<String>>) -> Option<String> {
    let mut all = String::new();
    for part in parts {
        if all.len() > 4 * MOST_LETTERS {
            return Some(all + ", …");
        }
        all += if all.is_empty() { "" } else { ", " };
        all += &part?;
    }
    Some(all)
}

/// An array of `char` may as well hold small numbers.
fn is_text(bytes: &[u8]) -> bool {
    let mut letters = bytes.iter().take_while(|&&byte| byte != 0);
    let is_blank = bytes.iter().all(|&byte| byte == 0);
    (is_blank || bytes.first() != Some(&0))
        && letters.all(|&byte| byte >= b' ' && byte.is_ascii() || byte.is_ascii_whitespace())
}

fn as_text(bytes: &[u8]) -> String {
    let letters = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    let shown = String::from_utf8_lossy(&letters[..letters.len().min(MOST_LETTERS)]);
    let more = if letters.len() > MOST_LETTERS {
        "…"
    } else {
        ""
    };
    format!("{}{more}", printable(&format!("{shown:?}")))
}
