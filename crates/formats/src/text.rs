//! Text files as people really save them.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use foregone_core::{Budget, Error, ErrorKind, InputError, Message, Remedy, Stop};

use crate::graph::bytes_to_read;

const MOST_BYTES: u64 = 256 << 20;

/// The contents of a text file in any common encoding, with each line ending made `\n`.
#[derive(Clone, Debug)]
pub struct Text {
    name: String,
    content: String,
}

impl Text {
    /// Reads a file of up to 256 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|reason| unreadable(path, reason))?;
        Self::from_reader(&path.display().to_string(), file)
    }

    /// Reads up to 256 MiB. Messages call the source `name`.
    pub fn from_reader(name: &str, reader: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        let read = reader.take(MOST_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|reason| unreadable(name.as_ref(), reason))?;
        Self::from_bytes(name, bytes)
    }

    fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::input("the text is over 256 MiB", "split it up").in_file(name, 1));
        }
        let mut content = decode(bytes);
        // DOS editors end a file with Ctrl-Z.
        content.truncate(content.trim_end_matches(['\u{1a}', '\0']).len());
        if content.contains('\0') {
            let error = Error::new(ErrorKind::Input, "this is not a text file");
            return Err(error.with_fix("save it as plain text or CSV").in_file(name, 1));
        }
        if content.contains('\r') {
            content = content.replace("\r\n", "\n");
            content = content.replace('\r', "\n");
        }
        Ok(Self { name: name.to_owned(), content })
    }

    /// What messages call the source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// The error for a fault in the text.
    #[doc(hidden)]
    pub fn error(&self, fault: InputError) -> Error {
        Error::at(&self.content, fault).in_file(&self.name, 1)
    }
}

/// Why a text was not read.
#[derive(Clone, Debug)]
pub enum ReadError {
    /// It has a fault.
    Input(InputError),
    /// The budget ran out.
    Stop(Stop),
}

impl ReadError {
    /// The error for a file that was read within a budget.
    pub fn in_file(self, file: &Text, budget: &Budget) -> Error {
        let (limit, remedy) = match self {
            Self::Input(fault) => return file.error(fault),
            Self::Stop(stop @ Stop::OutOfTime) => (stop, Remedy::Time),
            Self::Stop(stop @ Stop::OutOfMemory) => {
                // A short text can stand for much, as DOT's `{a b} -> {c d}` does.
                let more = budget.memory.saturating_mul(2);
                let enough = bytes_to_read(&file.content);
                (stop, Remedy::Memory(if enough > budget.memory { enough } else { more }))
            }
            Self::Stop(stop) => return stop.into(),
        };
        Error::new(ErrorKind::Budget, format!("{limit} while {} was read", file.name))
            .with_advice(Message::advice("allow more with {}", remedy))
    }

    /// The same with another fix, if it is a fault.
    #[must_use]
    pub fn with_fix(self, fix: impl FnOnce(Message) -> Message) -> Self {
        match self {
            Self::Input(fault) => InputError { fix: fix(fault.fix), ..fault }.into(),
            stop => stop,
        }
    }
}

impl From<InputError> for ReadError {
    fn from(fault: InputError) -> Self {
        Self::Input(fault)
    }
}

impl From<Stop> for ReadError {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

fn unreadable(path: &Path, reason: std::io::Error) -> Error {
    Error::new(ErrorKind::File, format!("cannot read {}: {reason}", path.display()))
}

fn decode(bytes: Vec<u8>) -> String {
    let wide = |unit: fn([u8; 4]) -> u32, rest: &[u8]| {
        let points = rest.as_chunks().0.iter().map(|&four| char::from_u32(unit(four)));
        points.map(|point| point.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match &bytes[..] {
        [0xff, 0xfe, 0, 0, rest @ ..] => wide(u32::from_le_bytes, rest),
        [0, 0, 0xfe, 0xff, rest @ ..] => wide(u32::from_be_bytes, rest),
        _ => match guess_encoding(&bytes).decode(&bytes).0 {
            // Plain UTF-8 needs no copy, which would double the memory.
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes).unwrap_or_default()
            }
            text => text.into_owned(),
        },
    }
}

/// The encoding of text that has no byte-order mark.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16, every other byte of a digit or a Latin letter is zero.
    let pairs = bytes[..bytes.len().min(4096)].as_chunks::<2>().0;
    let is_mostly =
        |test: fn(&&[u8; 2]) -> bool| 2 * pairs.iter().filter(test).count() > pairs.len();
    if is_mostly(|pair| pair[0] != 0 && pair[1] == 0) {
        UTF_16LE
    } else if is_mostly(|pair| pair[0] == 0 && pair[1] != 0) {
        UTF_16BE
    } else if std::str::from_utf8(bytes).is_ok() {
        encoding_rs::UTF_8
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "Problème à résoudre\nW:W18:B1\n";
        let marked = format!("\u{feff}{clean}");
        let utf16 =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let forms: [Vec<u8>; 9] = [
            marked.clone().into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("{clean}\u{1a}").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(clean, u16::to_le_bytes),
            utf16(clean, u16::to_be_bytes),
            marked.chars().flat_map(|point| u32::from(point).to_le_bytes()).collect(),
            encoding_rs::WINDOWS_1252.encode(clean).0.into_owned(),
        ];
        for bytes in forms {
            assert_eq!(
                Text::from_reader("test", &bytes[..]).unwrap().content(),
                clean,
                "{bytes:?}"
            );
        }
    }

    #[test]
    fn a_binary_file_and_an_endless_one_are_refused() {
        let zip = Text::from_reader("book.xlsx", &b"PK\x03\x04\x14\0\0\0\x08\0rest of it"[..]);
        assert!(zip.unwrap_err().to_string().starts_with("book.xlsx: this is not a text file"));
        assert!(Text::from_reader("pipe", std::io::repeat(b' ')).is_err());
    }
}
