//! What Python's `json.dumps(sort_keys=True, separators=(",", ":"), ensure_ascii=False)` writes.
//!
//! Existing freezes hold hashes of this form, so it can never change. It is not RFC 8785, which orders keys
//! by UTF-16 code unit and spells numbers as JavaScript does.

use super::{Data, Member, Number, Value};

impl Value<'_> {
    /// The one spelling of this value, whatever the spacing, key order and escapes of its text.
    pub fn canonical(&self) -> String {
        let mut writer = Writer { output: Vec::with_capacity(self.span.len()) };
        writer.value(self);
        String::from_utf8(writer.output).expect("only whole strings were written")
    }
}

struct Writer {
    output: Vec<u8>,
}

impl Writer {
    fn value(&mut self, value: &Value<'_>) {
        match &value.data {
            Data::Null => self.put("null"),
            Data::Bool(value) => self.put(if *value { "true" } else { "false" }),
            Data::Number(Number::Integer("-0")) => self.put("0"),
            Data::Number(Number::Integer(digits)) => self.put(digits),
            Data::Number(Number::Float(float)) => self.put(&python_float(*float)),
            Data::String(text) => self.string(text),
            Data::Array(items) => self.array(items),
            Data::Object(members) => self.object(members),
        }
    }

    fn array(&mut self, items: &[Value<'_>]) {
        self.put("[");
        for (index, item) in items.iter().enumerate() {
            self.put(if index == 0 { "" } else { "," });
            self.value(item);
        }
        self.put("]");
    }

    fn object(&mut self, members: &[Member<'_>]) {
        let mut members: Vec<_> = members.iter().collect();
        // Python compares code points, and UTF-8 bytes fall in the same order.
        members.sort_unstable_by(|left, right| left.key.cmp(&right.key));
        self.put("{");
        for (index, member) in members.iter().enumerate() {
            self.put(if index == 0 { "" } else { "," });
            self.string(&member.key);
            self.put(":");
            self.value(&member.value);
        }
        self.put("}");
    }

    /// serde_json escapes the same characters as Python, and in the same way.
    fn string(&mut self, text: &str) {
        serde_json::to_writer(&mut self.output, text).expect("writing to memory cannot fail");
    }

    fn put(&mut self, text: &str) {
        self.output.extend_from_slice(text.as_bytes());
    }
}

/// Python's `repr`: the shortest digits that read back, with an exponent outside 1e-4 to 1e16.
fn python_float(float: f64) -> String {
    let sign = if float.is_sign_negative() { "-" } else { "" };
    let Some((digits, exponent)) = shortest_digits(float.abs()) else {
        return format!("{sign}0.0");
    };
    let magnitude = exponent.unsigned_abs() as usize;
    match exponent {
        -4..0 => format!("{sign}0.{}{digits}", "0".repeat(magnitude - 1)),
        0..16 => {
            let digits = format!("{digits:0<width$}", width = magnitude + 2);
            let (whole, fraction) = digits.split_at(magnitude + 1);
            format!("{sign}{whole}.{fraction}")
        }
        _ => {
            let (first, rest) = digits.split_at(1);
            let point = if rest.is_empty() { "" } else { "." };
            format!("{sign}{first}{point}{rest}e{exponent:+03}")
        }
    }
}

/// The significant digits, and the power of ten of the first. Zero has none.
///
/// They come from serde_json, which rounds a tie in the last digit to even as Python does. `std` rounds up.
fn shortest_digits(float: f64) -> Option<(String, i32)> {
    let spelling = serde_json::Number::from_f64(float)?.to_string();
    let (mantissa, exponent) = spelling.split_once('e').unwrap_or((&spelling, "0"));
    let digits = mantissa.replace('.', "");
    let first = digits.find(|digit| digit != '0')?;
    let point = mantissa.find('.').unwrap_or(mantissa.len());
    let exponent = exponent.parse::<i32>().ok()? + point as i32 - first as i32 - 1;
    Some((digits.trim_matches('0').into(), exponent))
}
