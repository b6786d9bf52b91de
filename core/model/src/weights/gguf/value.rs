//! The numbers, strings and arrays of a header. Nothing is allocated for a length that a file claims.

use super::damaged;
use crate::Result;

const STRING: u32 = 8;
const ARRAY: u32 = 9;

/// The part of a header that is still to be read.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    pub rest: &'a [u8],
}

#[derive(Clone)]
pub(super) enum Value<'a> {
    Integer(i128),
    Float(f64),
    Bool(bool),
    String(&'a [u8]),
    Array(Array<'a>),
}

/// Its elements are read again each time that they are needed.
#[derive(Clone)]
pub(super) struct Array<'a> {
    pub length: usize,
    kind: u32,
    start: Reader<'a>,
}

impl<'a> Array<'a> {
    pub fn elements(mut self) -> impl Iterator<Item = Result<Value<'a>>> {
        (0..self.length).map(move |_| self.start.value(self.kind))
    }
}

impl<'a> Reader<'a> {
    pub fn u32(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// A count, a length or an offset. One that is too large for memory is too large for any check.
    pub fn size(&mut self) -> Result<usize> {
        Ok(u64::from_le_bytes(self.bytes()?).try_into().unwrap_or(usize::MAX))
    }

    pub fn string(&mut self) -> Result<&'a [u8]> {
        let length = self.size()?;
        self.rest.split_off(..length).ok_or_else(|| damaged("its header has no end"))
    }

    pub fn value(&mut self, kind: u32) -> Result<Value<'a>> {
        Ok(match kind {
            0 => Value::Integer(u8::from_le_bytes(self.bytes()?).into()),
            1 => Value::Integer(i8::from_le_bytes(self.bytes()?).into()),
            2 => Value::Integer(u16::from_le_bytes(self.bytes()?).into()),
            3 => Value::Integer(i16::from_le_bytes(self.bytes()?).into()),
            4 => Value::Integer(u32::from_le_bytes(self.bytes()?).into()),
            5 => Value::Integer(i32::from_le_bytes(self.bytes()?).into()),
            6 => Value::Float(f32::from_le_bytes(self.bytes()?).into()),
            7 => Value::Bool(self.bytes()? != [0]),
            STRING => Value::String(self.string()?),
            ARRAY => Value::Array(self.array()?),
            10 => Value::Integer(u64::from_le_bytes(self.bytes()?).into()),
            11 => Value::Integer(i64::from_le_bytes(self.bytes()?).into()),
            12 => Value::Float(f64::from_le_bytes(self.bytes()?)),
            _ => return Err(damaged(format!("a value has the unknown type {kind}"))),
        })
    }

    fn array(&mut self) -> Result<Array<'a>> {
        let kind = self.u32()?;
        // llama.cpp reads none either, and their depth would have no bound.
        if kind == ARRAY {
            return Err(damaged("an array holds arrays"));
        }
        let length = self.size()?;
        let start = self.clone();
        (0..length).try_for_each(|_| self.value(kind).map(drop))?;
        Ok(Array { length, kind, start })
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) =
            self.rest.split_first_chunk().ok_or_else(|| damaged("its header has no end"))?;
        self.rest = rest;
        Ok(*bytes)
    }
}

/// What a value may be asked to be.
pub(super) trait FromValue<'a>: Sized {
    /// Its name in a message.
    const WANTED: &'static str;

    fn from_value(value: Value<'a>) -> Option<Self>;
}

impl<'a> FromValue<'a> for usize {
    const WANTED: &'static str = "a whole number";

    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::Integer(number) = value { number.try_into().ok() } else { None }
    }
}

impl<'a> FromValue<'a> for f64 {
    const WANTED: &'static str = "a finite number";

    fn from_value(value: Value<'a>) -> Option<Self> {
        match value {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) if number.is_finite() => Some(number),
            _ => None,
        }
    }
}

impl<'a> FromValue<'a> for bool {
    const WANTED: &'static str = "true or false";

    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::Bool(flag) = value { Some(flag) } else { None }
    }
}

impl<'a> FromValue<'a> for &'a str {
    const WANTED: &'static str = "UTF-8 text";

    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::String(bytes) = value { str::from_utf8(bytes).ok() } else { None }
    }
}

impl<'a> FromValue<'a> for Array<'a> {
    const WANTED: &'static str = "an array";

    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::Array(array) = value { Some(array) } else { None }
    }
}
