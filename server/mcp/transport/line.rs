//! One line of input, up to a size that is safe to parse.

use std::fmt;
use std::io::{self, BufRead, Read};

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

const MAX_BYTES: usize = 8 << 20;
/// Deeper than a note's JSON may be, and short of where serde_json gives up.
const MAX_DEPTH: usize = 100;
const MAX_VALUES: usize = 200_000;
/// Roughly what a parsed value takes, with its key.
const BYTES_PER_VALUE: usize = 128;

pub struct Line {
    pub bytes: Vec<u8>,
    pub envelope: Envelope,
    values: usize,
    depth: usize,
}

/// The members that say how to answer, as far as the line could be read.
#[derive(Default)]
pub struct Envelope {
    pub id: Option<Value>,
    pub method: Option<String>,
    pub has_outcome: bool,
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key::<String>()? {
            self.has_outcome |= key == "result" || key == "error";
            match key.as_str() {
                "id" => self.id = Some(short(&members.next_value::<Box<RawValue>>()?).unwrap_or_default()),
                "method" => self.method = short(&members.next_value::<Box<RawValue>>()?),
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

fn short<T: serde::de::DeserializeOwned>(json: &RawValue) -> Option<T> {
    serde_json::from_str(Some(json.get()).filter(|json| json.len() <= 1024)?).ok()
}

/// Ends before the next line feed.
struct RestOfLine<'a, R>(&'a mut R);

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.fill_buf()?.iter().take(buffer.len()).take_while(|byte| **byte != b'\n').count();
        self.0.read(&mut buffer[..length])
    }
}

/// How many values there are, going by the commas between them, and how deep they nest.
fn measure(json: &[u8]) -> (usize, usize) {
    let (mut values, mut depth, mut deepest) = (1, 0usize, 0);
    let (mut is_in_string, mut bytes) = (false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b',' => values += 1,
            b'[' | b'{' => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (values, deepest)
}

impl Line {
    /// `None` at the end of the input.
    pub fn read(input: &mut impl BufRead) -> Option<Line> {
        let (mut bytes, mut envelope) = (Vec::new(), Envelope::default());
        input.fill_buf().ok().filter(|rest| !rest.is_empty())?;
        RestOfLine(input).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let json = text.trim_start_matches('\u{feff}').as_bytes();
        // The id may come after all that is too long to keep.
        let whole = io::BufReader::new(json.chain(RestOfLine(input)));
        let _ = serde_json::Deserializer::from_reader(whole).deserialize_map(&mut envelope);
        input.skip_until(b'\n').ok()?;
        let (values, depth) = measure(&bytes);
        Some(Line { bytes, envelope, values, depth })
    }

    /// The limit that the line is over, in words.
    pub fn exceeded_limit(&self) -> Option<String> {
        if self.bytes.len() > MAX_BYTES {
            return Some(format!("is over {} MiB", MAX_BYTES >> 20));
        }
        if self.depth > MAX_DEPTH {
            return Some(format!("is nested over {MAX_DEPTH} deep"));
        }
        (self.values > MAX_VALUES).then(|| format!("has over {MAX_VALUES} JSON values"))
    }

    pub fn parsed_size(&self) -> usize {
        self.bytes.len() + self.values * BYTES_PER_VALUE
    }
}
