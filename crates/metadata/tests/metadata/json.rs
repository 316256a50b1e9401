//! The JSON reader.

use std::io::{self, Read};

use metadata::json::{self, Reader};

/// Gives one byte at a time, so that every token straddles the end of the reader's buffer.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

fn read(source: impl Read) -> json::Result<String> {
    let mut reader = Reader::new(source);
    let value = reader.value()?;
    reader.finish().map(|()| value.to_string())
}

fn outcome(bytes: &[u8]) -> String {
    let shown = |result: json::Result<String>| result.unwrap_or_else(|error| error.to_string());
    let whole = shown(read(bytes));
    assert_eq!(shown(read(Trickle(bytes))), whole);
    whole
}

const SAMPLE: &str =
    r#"{"a":[1,-0.5e+3,1e3,true,false,null,{}],"größe":"\"\\\b\f\n\r\t\u001f😀 and a long tail"}"#;

#[test]
fn values_survive_however_the_file_was_saved() {
    let spaced = SAMPLE
        .replace(',', " ,\r\n\t          ")
        .replace(':', " : ");
    let marked = format!("\u{feff}{spaced}\n");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        SAMPLE.as_bytes(),
        spaced.as_bytes(),
        marked.as_bytes(),
        &utf16,
    ] {
        assert_eq!(outcome(bytes), SAMPLE);
    }
    assert_eq!(
        outcome(br#""\/\u00e9\ud83d\ude00\ud83d\u0041\ude00""#),
        "\"/é😀\u{fffd}A\u{fffd}\""
    );
}

#[test]
fn a_fault_is_named_with_its_line_and_column() {
    for (text, message) in [
        (&b""[..], "line 1, column 1: the text ends too early"),
        (
            b"[1,\n  ]",
            "line 2, column 3: expected a value but found `]`",
        ),
        (
            b"{\"a\":1,}",
            "line 1, column 8: expected a key in double quotes but found `}`",
        ),
        (
            "[\"äöü\" 2]".as_bytes(),
            "line 1, column 8: expected `,` or `]` but found a number",
        ),
        (
            b"{\"a\" 1}",
            "line 1, column 6: expected `:` but found a number",
        ),
        (
            b"// hi\n{}",
            "line 1, column 1: expected a value but found a comment, which JSON does not allow",
        ),
        (
            b"[01]",
            "line 1, column 2: expected a number but found `01`",
        ),
        (
            b"[truth]",
            "line 1, column 2: expected true or false but found `truth`",
        ),
        (
            b"[\"a\n\"]",
            "line 1, column 2: this string is not closed on its line",
        ),
        (
            b"[\"\\x\"]",
            "line 1, column 2: this string has an invalid escape",
        ),
        (
            b"[\"\\u+123\"]",
            "line 1, column 2: this string has an invalid escape",
        ),
        (b"[\"\xe4\"]", "line 1, column 2: this string is not UTF-8"),
        (
            b"{} {}",
            "line 1, column 4: expected the end of the text but found an object",
        ),
    ] {
        assert_eq!(outcome(text), message);
    }
}

#[test]
fn every_proper_prefix_is_a_truncation() {
    for length in 0..SAMPLE.len() {
        let error = read(&SAMPLE.as_bytes()[..length]).unwrap_err();
        assert!(error.is_truncation(), "{length}: {error}");
    }
}

#[test]
fn endless_input_meets_a_limit() {
    assert!(
        read(io::repeat(b'['))
            .unwrap_err()
            .to_string()
            .ends_with("limit of 100 levels")
    );
    let string = b"\"".chain(io::repeat(b'a'));
    assert!(
        read(string)
            .unwrap_err()
            .to_string()
            .ends_with("limit of 64 MiB")
    );

    let mut reader = Reader::new(io::repeat(b'['));
    let depth = (0..).take_while(|_| reader.begin_array().is_ok()).count();
    assert_eq!(depth, json::MAX_DEPTH);
}
