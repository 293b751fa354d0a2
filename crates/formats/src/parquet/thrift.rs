//! Thrift's compact protocol, in which Parquet describes its pages and itself. Only what that needs is here.

const FALSE: u8 = 2;
const I32: u8 = 5;
const I64: u8 = 6;
const BINARY: u8 = 8;
const LIST: u8 = 9;
const STRUCT: u8 = 12;

pub fn varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// A struct being written. Its fields must come in the order of their numbers, and its integers be positive or 0.
pub struct Fields<'a> {
    out: &'a mut Vec<u8>,
    last: u8,
}

pub fn write_struct(out: &mut Vec<u8>, fields: impl FnOnce(&mut Fields)) {
    fields(&mut Fields { out, last: 0 });
    out.push(0);
}

impl Fields<'_> {
    fn start(&mut self, number: u8, wire_type: u8) {
        debug_assert!((1..16).contains(&(number - self.last)));
        self.out.push((number - std::mem::replace(&mut self.last, number)) << 4 | wire_type);
    }

    fn start_list(&mut self, number: u8, wire_type: u8, len: usize) {
        self.start(number, LIST);
        self.out.push((len.min(15) as u8) << 4 | wire_type);
        if len >= 15 {
            varint(len as u64, self.out);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        varint(bytes.len() as u64, self.out);
        self.out.extend_from_slice(bytes);
    }

    pub fn bool_false(&mut self, number: u8) -> &mut Self {
        self.start(number, FALSE);
        self
    }

    pub fn i32(&mut self, number: u8, value: usize) -> &mut Self {
        self.start(number, I32);
        varint((value as u64) << 1, self.out);
        self
    }

    pub fn i64(&mut self, number: u8, value: u64) -> &mut Self {
        self.start(number, I64);
        varint(value << 1, self.out);
        self
    }

    pub fn binary(&mut self, number: u8, bytes: &[u8]) -> &mut Self {
        self.start(number, BINARY);
        self.bytes(bytes);
        self
    }

    pub fn nested(&mut self, number: u8, fields: impl FnOnce(&mut Fields)) -> &mut Self {
        self.start(number, STRUCT);
        write_struct(self.out, fields);
        self
    }

    pub fn empty(&mut self, number: u8) -> &mut Self {
        self.nested(number, |_| {})
    }

    pub fn list_of_i32(&mut self, number: u8, values: &[usize]) -> &mut Self {
        self.start_list(number, I32, values.len());
        values.iter().for_each(|&value| varint((value as u64) << 1, self.out));
        self
    }

    pub fn list_of_one_text(&mut self, number: u8, text: &str) -> &mut Self {
        self.start_list(number, BINARY, 1);
        self.bytes(text.as_bytes());
        self
    }

    /// `written` holds so many structs, one after another.
    pub fn list_of_structs(&mut self, number: u8, len: usize, written: &[u8]) -> &mut Self {
        self.start_list(number, STRUCT, len);
        self.out.extend_from_slice(written);
        self
    }
}
