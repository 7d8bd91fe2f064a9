//! The user's own global and static variables, found by an image's DWARF.

use std::cell::Cell;

use addr2line::gimli::{self, AttributeValue, DwAt, Reader, UnitOffset};

use super::lines::{Bytes, Homes, dwarf_of};
use super::shape::{Member, Shape, Whole};
use super::{EEPROM, RAM};
use crate::chip::inspection::{Global, MOST_GLOBALS};
use crate::text::printable;

/// Types in a damaged file may contain each other.
const MOST_DEPTH: usize = 12;
const MOST_ENTRIES_READ: usize = 50_000;
/// The registers lie below.
const FIRST_VARIABLE: u64 = RAM + 0x100;

type Entry<'a> = gimli::DebuggingInformationEntry<Bytes<'a>>;

/// In the order of their source, but for constants in capitals, which come last. A struct's members are each one of their own.
#[derive(Default)]
pub(crate) struct Variables(Vec<Member>);

impl Variables {
    pub(super) fn of(elf: &[u8]) -> Option<Self> {
        let dwarf = dwarf_of(elf)?;
        let headers = dwarf.units().map_while(Result::ok);
        let units = Vec::from_iter(headers.filter_map(|header| dwarf.unit(header).ok()));
        let units = Vec::from_iter(units.iter().map(|unit| unit.unit_ref(&dwarf)));
        let paths = Vec::from_iter(units.iter().map(|&unit| paths_in(unit)));
        let homes = Homes::among(paths.iter().flatten().map(String::as_str));
        let (allowance, mut found) = (Cell::new(MOST_ENTRIES_READ), Vec::new());
        for (&unit, paths) in units.iter().zip(&paths) {
            let source = Source {
                unit,
                own_files: paths.iter().map(|path| homes.name_of(path)).collect(),
                allowance: &allowance,
            };
            let mut entries = unit.entries();
            while let Ok(Some(entry)) = entries.next_dfs() {
                found.extend(source.variable(entry));
            }
        }
        found.sort_by(|(a, one), (b, other)| (a, &one.name).cmp(&(b, &other.name)));
        found.dedup_by_key(|(_, variable)| variable.offset);
        found.sort_by_key(|(_, variable)| !variable.name.contains(char::is_lowercase));
        let mut all = Self::default();
        found.into_iter().for_each(|(_, found)| all.add(found));
        all.0.truncate(MOST_GLOBALS);
        Some(all)
    }

    fn add(&mut self, variable: Member) {
        let Shape::Members(members) = variable.shape else {
            return self.0.push(variable);
        };
        for member in members {
            self.add(Member {
                name: format!("{}.{}", variable.name, member.name),
                offset: variable.offset + member.offset,
                ..member
            });
        }
    }

    /// `ram` starts at address 0.
    pub fn read(&self, ram: &[u8]) -> Vec<Global> {
        let read = |variable: &Member| {
            Some(Global {
                name: variable.name.clone(),
                value: variable.shape.read(ram, variable.offset)?,
            })
        };
        self.0.iter().filter_map(read).collect()
    }
}

/// By the number that an entry gives its file.
fn paths_in<'a>(unit: gimli::UnitRef<'_, Bytes<'a>>) -> Vec<String> {
    let Some(header) = unit.line_program.as_ref().map(|program| program.header()) else {
        return Vec::new();
    };
    let text = |value| Some(unit.attr_string(value).ok()?.to_string_lossy());
    let path = |number: usize| {
        let file = header.file(number as u64)?;
        let (folder, name) = (
            file.directory(header).and_then(text),
            text(file.path_name())?,
        );
        let is_whole = name.starts_with('/') || name.contains(':');
        Some(match folder.filter(|_| !is_whole) {
            Some(folder) => format!("{folder}/{name}"),
            None => name.into_owned(),
        })
    };
    let numbers = 0..=header.file_names().len();
    numbers.map(|n| path(n).unwrap_or_default()).collect()
}

/// One unit of the debug data.
struct Source<'u, 'a> {
    unit: gimli::UnitRef<'u, Bytes<'a>>,
    /// By number, the name of each file that is the user's own.
    own_files: Vec<Option<String>>,
    allowance: &'u Cell<usize>,
}

impl<'a> Source<'_, 'a> {
    /// With its file and line.
    fn variable(&self, entry: &Entry<'a>) -> Option<((String, u64), Member)> {
        if entry.tag() != gimli::DW_TAG_variable {
            return None;
        }
        let mut location = entry.attr_value(gimli::DW_AT_location)?.exprloc_value()?.0;
        if location.read_u8().ok()? != gimli::DW_OP_addr.0 {
            return None;
        }
        let address = location.read_address(self.unit.address_size()).ok()?;
        if !location.is_empty() || !(FIRST_VARIABLE..EEPROM).contains(&address) {
            return None;
        }
        let line = self.number(entry, gimli::DW_AT_decl_line).unwrap_or(0);
        let place = (self.own_file(entry)?.to_owned(), line);
        let variable = Member {
            name: self.name(entry)?,
            offset: (address - RAM) as usize,
            shape: self.shape(&self.type_of(entry)?, 0)?,
        };
        Some((place, variable))
    }

    fn at(&self, offset: UnitOffset) -> Option<Entry<'a>> {
        self.allowance.set(self.allowance.get().checked_sub(1)?);
        self.unit.entry(offset).ok()
    }

    fn follow(&self, link: AttributeValue<Bytes<'a>>) -> Option<Entry<'a>> {
        match link {
            AttributeValue::UnitRef(offset) => self.at(offset),
            _ => None,
        }
    }

    /// Its own, or that of the declaration which it completes.
    fn value(&self, entry: &Entry<'a>, name: DwAt) -> Option<AttributeValue<Bytes<'a>>> {
        let earlier = |entry: &Entry<'a>| {
            let specification = entry.attr_value(gimli::DW_AT_specification);
            self.follow(specification.or(entry.attr_value(gimli::DW_AT_abstract_origin))?)
        };
        let mut chain = std::iter::successors(Some(entry.clone()), earlier).take(MOST_DEPTH);
        chain.find_map(|entry| entry.attr_value(name))
    }

    fn number(&self, entry: &Entry<'a>, name: DwAt) -> Option<u64> {
        self.value(entry, name)?.udata_value()
    }

    fn name(&self, entry: &Entry<'a>) -> Option<String> {
        let name = self.unit.attr_string(self.value(entry, gimli::DW_AT_name)?);
        let name = String::from_iter(name.ok()?.to_string_lossy().chars().take(60));
        Some(printable(&name).into_owned())
    }

    fn own_file(&self, entry: &Entry<'a>) -> Option<&str> {
        match self.value(entry, gimli::DW_AT_decl_file)? {
            AttributeValue::FileIndex(number) => self.own_files.get(number as usize)?.as_deref(),
            _ => None,
        }
    }

    /// Under any `typedef`, `const` and `volatile`.
    fn type_of(&self, entry: &Entry<'a>) -> Option<Entry<'a>> {
        const WRAPPERS: [gimli::DwTag; 3] = [
            gimli::DW_TAG_typedef,
            gimli::DW_TAG_const_type,
            gimli::DW_TAG_volatile_type,
        ];
        let inner = |entry: &Entry<'a>| self.follow(self.value(entry, gimli::DW_AT_type)?);
        let mut layers = std::iter::successors(inner(entry), inner).take(MOST_DEPTH);
        layers.find(|layer| !WRAPPERS.contains(&layer.tag()))
    }

    fn children(&self, parent: &Entry<'a>) -> Option<Vec<Entry<'a>>> {
        let mut tree = self.unit.entries_tree(Some(parent.offset())).ok()?;
        let (mut children, mut all) = (tree.root().ok()?.children(), Vec::new());
        while let Some(child) = children.next().ok()? {
            all.push(self.at(child.entry().offset())?);
        }
        Some(all)
    }

    fn size(&self, kind: &Entry<'a>) -> Option<usize> {
        let bytes = u16::try_from(self.number(kind, gimli::DW_AT_byte_size)?);
        bytes.ok().map(usize::from)
    }

    fn shape(&self, kind: &Entry<'a>, depth: usize) -> Option<Shape> {
        let is_letter = |kind: &Entry<'a>| self.name(kind).is_some_and(|name| name == "char");
        Some(match kind.tag() {
            _ if depth > MOST_DEPTH => return None,
            gimli::DW_TAG_base_type if is_letter(kind) => Shape::Letter,
            gimli::DW_TAG_base_type => match kind.attr_value(gimli::DW_AT_encoding)? {
                AttributeValue::Encoding(gimli::DW_ATE_boolean) => Shape::Bool,
                AttributeValue::Encoding(gimli::DW_ATE_float) if self.size(kind)? == 4 => {
                    Shape::Float
                }
                AttributeValue::Encoding(gimli::DW_ATE_signed | gimli::DW_ATE_signed_char) => {
                    Shape::Whole(self.whole(kind, true)?)
                }
                AttributeValue::Encoding(gimli::DW_ATE_unsigned | gimli::DW_ATE_unsigned_char) => {
                    Shape::Whole(self.whole(kind, false)?)
                }
                _ => return None,
            },
            gimli::DW_TAG_enumeration_type => self.enumeration(kind)?,
            gimli::DW_TAG_pointer_type if self.type_of(kind).is_some_and(|to| is_letter(&to)) => {
                Shape::Text
            }
            gimli::DW_TAG_pointer_type => Shape::Pointer,
            gimli::DW_TAG_array_type => self.array(kind, depth)?.0,
            // Arduino's, which starts with the address of its letters.
            _ if self.name(kind).is_some_and(|name| name == "String") => Shape::Text,
            gimli::DW_TAG_structure_type | gimli::DW_TAG_class_type | gimli::DW_TAG_union_type => {
                Shape::Members(self.members(kind, depth)?)
            }
            _ => return None,
        })
    }

    fn whole(&self, kind: &Entry<'a>, is_signed: bool) -> Option<Whole> {
        let bytes = self.size(kind).filter(|bytes| (1..=8).contains(bytes))?;
        Some(Whole {
            is_signed,
            lowest_bit: 0,
            bits: 8 * bytes as u8,
        })
    }

    fn enumeration(&self, kind: &Entry<'a>) -> Option<Shape> {
        let named = |case: &Entry<'a>| {
            let value = case.attr_value(gimli::DW_AT_const_value)?;
            let number = value.udata_value().map(i128::from);
            let number = number.or(value.sdata_value().map(i128::from))?;
            Some((number, self.name(case)?))
        };
        let names = Vec::from_iter(self.children(kind)?.iter().filter_map(named));
        let is_signed = names.iter().any(|(number, _)| *number < 0);
        Some(Shape::Named(self.whole(kind, is_signed)?, names))
    }

    /// With its size.
    fn array(&self, kind: &Entry<'a>, depth: usize) -> Option<(Shape, usize)> {
        let item = self.type_of(kind).filter(|_| depth < MOST_DEPTH)?;
        let (mut shape, mut stride) = match item.tag() {
            gimli::DW_TAG_array_type => self.array(&item, depth + 1)?,
            _ => (self.shape(&item, depth + 1)?, self.size(&item)?),
        };
        let ranges = self.children(kind).filter(|all| all.len() < MOST_DEPTH)?;
        for range in ranges.iter().rev() {
            let last = u16::try_from(self.number(range, gimli::DW_AT_upper_bound)?).ok()?;
            let (item, count) = (Box::new(shape), usize::from(last) + 1);
            shape = Shape::Array {
                item,
                count,
                stride,
            };
            stride = stride.checked_mul(count).filter(|&all| all <= 1 << 16)?;
        }
        Some((shape, stride))
    }

    /// Those of its bases too. What a library keeps private is left out.
    fn members(&self, kind: &Entry<'a>, depth: usize) -> Option<Vec<Member>> {
        let mut members = Vec::new();
        for entry in self.children(kind)? {
            let is_public = (entry.attr_value(gimli::DW_AT_accessibility)).is_none_or(|access| {
                access == AttributeValue::Accessibility(gimli::DW_ACCESS_public)
            });
            let is_shown = entry.tag() == gimli::DW_TAG_member
                && !entry.has_attr(gimli::DW_AT_declaration)
                && !entry.has_attr(gimli::DW_AT_artificial)
                && (is_public || self.own_file(&entry).is_some());
            if is_shown {
                members.extend(self.member(&entry, depth));
            } else if entry.tag() == gimli::DW_TAG_inheritance
                && let Some(Shape::Members(inherited)) =
                    self.shape(&self.type_of(&entry)?, depth + 1)
                && let Some(start) = offset_of(&entry)
            {
                members.extend(inherited.into_iter().map(|member| Member {
                    offset: start + member.offset,
                    ..member
                }));
            }
        }
        Some(members)
    }

    fn member(&self, entry: &Entry<'a>, depth: usize) -> Option<Member> {
        let mut shape = self.shape(&self.type_of(entry)?, depth + 1)?;
        if let Some(bits) = self.number(entry, gimli::DW_AT_bit_size) {
            // Bits are counted from the top of their bytes.
            let above = self.number(entry, gimli::DW_AT_bit_offset)?;
            let room = u64::from(self.whole(entry, false)?.bits);
            let lowest = room.checked_sub(above)?.checked_sub(bits)?;
            let part = Whole {
                is_signed: matches!(&shape, Shape::Whole(whole) | Shape::Named(whole, _) if whole.is_signed),
                lowest_bit: lowest as u8,
                bits: Some(bits as u8).filter(|&bits| bits > 0)?,
            };
            shape = match shape {
                Shape::Named(_, names) => Shape::Named(part, names),
                _ => Shape::Whole(part),
            };
        }
        Some(Member {
            name: self.name(entry)?,
            offset: offset_of(entry)?,
            shape,
        })
    }
}

/// A union's members have none.
fn offset_of(member: &Entry) -> Option<usize> {
    let bytes = match member.attr_value(gimli::DW_AT_data_member_location) {
        None => 0,
        Some(AttributeValue::Exprloc(gimli::Expression(mut sum))) => {
            let is_plain = sum.read_u8().ok()? == gimli::DW_OP_plus_uconst.0;
            sum.read_uleb128().ok().filter(|_| is_plain)?
        }
        Some(other) => other.udata_value()?,
    };
    u16::try_from(bytes).ok().map(usize::from)
}
