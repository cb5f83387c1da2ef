//! Names the files that get mistaken for MLIR text. Text is looked at only once the parser has refused it.

use aref_ir::Diagnostic;

/// What `bytes` are and what to do about it, if they are not text.
pub(super) fn describe_binary(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [b'M', b'L', 0xEF, b'R', ..] => {
            "this is MLIR bytecode, not text; print it as text with the tool that wrote it"
        }
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            "this file is encoded as UTF-32; save it as UTF-8"
        }
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..0x80, 0, 1..0x80, 0, ..]
        | [0, 1..0x80, 0, 1..0x80, ..] => "this file is encoded as UTF-16; save it as UTF-8",
        [0x7F, b'E', b'L', b'F', ..] => {
            "this is an ELF binary, such as a cubin, not MLIR; use the kernel's .ttgir or .ttir file"
        }
        [0x1F, 0x8B, ..]
        | [b'P', b'K', 3, 4, ..]
        | [0x28, 0xB5, 0x2F, 0xFD, ..]
        | [0xFD, b'7', b'z', b'X', ..] => "this file is compressed; unpack it first",
        _ if memchr::memchr(0, &bytes[..bytes.len().min(1024)]).is_some() => {
            "this is a binary file, not MLIR text"
        }
        _ => return None,
    })
}

/// Room for a licence before the first line that tells.
const LINES_SNIFFED: usize = 500;

/// Languages, each with the ways in which its lines start and no line of MLIR does.
const LANGUAGES: [(&[&str], &str); 4] = [
    (
        &[".version ", ".target sm_", ".visible .entry "],
        "this is PTX, not MLIR; use the kernel's .ttgir file, which Triton's cache keeps beside the .ptx",
    ),
    (
        &["; ModuleID", "target datalayout", "source_filename ="],
        "this is LLVM IR, not MLIR; use the kernel's .ttgir file, which Triton's cache keeps beside the .llir",
    ),
    (
        &["import ", "from triton", "def ", "@triton.", "@gluon."],
        "this is Python source, not MLIR; compile the kernel and use its `asm[\"ttgir\"]`, or the .ttgir file in \
         Triton's cache",
    ),
    (
        &["{\""],
        "this is JSON, not MLIR; use the kernel's .ttgir file, which Triton's cache keeps beside the .json",
    ),
];

/// Names the cause of a syntax error, if that is not one of MLIR's own.
pub(crate) fn explain(error: Diagnostic) -> Diagnostic {
    let Some(position) = error.position().cloned() else {
        return error;
    };
    let text = position.source().text();
    if let Some(advice) = describe_text(text) {
        return Diagnostic::error(advice).at(position);
    }
    // An error may point at the end of the token before.
    let next = text
        .get(position.offset()..)
        .and_then(|rest| rest.trim_ascii_start().chars().next());
    match next.and_then(describe_character) {
        Some(advice) => error.with_hint(advice),
        None => error,
    }
}

/// Names the cause of an error in `text`, if that is the output of a crash in which no module was found.
pub(crate) fn explain_crash(error: Diagnostic, text: &str) -> Diagnostic {
    if !super::crash::is_crash(text) {
        return error;
    }
    error.with_hint(
        "this looks like the output of a crash, but it has no module with an 'mlir_reproducer' block; \
         keep all of standard error, with nothing put before its lines, or compile again with MLIR_ENABLE_DUMP=1",
    )
}

/// What copying from a terminal or a web page, or saving in another encoding, leaves behind.
fn describe_character(character: char) -> Option<&'static str> {
    Some(match character {
        '\x1b' => "the text holds a terminal's colour codes; save it without them",
        '\u{a0}' | '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{3000}' | '\u{feff}' => {
            "this is an invisible Unicode character, such as a no-break space; replace it with a plain space"
        }
        '\u{2018}'..='\u{201d}' => "this is a typographic quote; replace it with a plain one",
        char::REPLACEMENT_CHARACTER => "the bytes here are not UTF-8; save the file as UTF-8",
        _ => return None,
    })
}

/// What `text` is and what to do about it, if it is in another language.
fn describe_text(text: &str) -> Option<&'static str> {
    if super::tritonparse::is_trace(text) {
        return Some("this trace of tritonparse's has no compilation in it");
    }
    if text.starts_with('[') && text.contains("\"event_type\"") {
        return Some(
            "this is a trace of tritonparse's as one JSON array; use the .ndjson file that it was made from",
        );
    }
    let is_mlir =
        |line: &str| line.starts_with("module ") || line.starts_with("\"builtin.module\"");
    // Python may hold MLIR in a string, and MLIR may hold PTX in one: whichever comes first is the file's language.
    text.lines()
        .take(LINES_SNIFFED)
        .take_while(|line| !is_mlir(line))
        .find_map(|line| {
            let (_, advice) = LANGUAGES
                .iter()
                .find(|(starts, _)| starts.iter().any(|start| line.starts_with(start)))?;
            Some(*advice)
        })
}
