//! Names the files that get mistaken for MLIR text. It is asked only about input that has already been refused.

/// What `bytes` are and what to do about it, if they are not text.
pub(super) fn describe_binary(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [b'M', b'L', 0xEF, b'R', ..] => "this is MLIR bytecode, not text; print it as text with the tool that wrote it",
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "this file is encoded as UTF-32; save it as UTF-8",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] => {
            "this file is encoded as UTF-16; save it as UTF-8"
        }
        [0x7F, b'E', b'L', b'F', ..] => {
            "this is an ELF binary, such as a cubin, not MLIR; use the kernel's .ttgir or .ttir file"
        }
        [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] | [0xFD, b'7', b'z', b'X', ..] => {
            "this file is compressed; unpack it first"
        }
        _ if memchr::memchr(0, &bytes[..bytes.len().min(1024)]).is_some() => "this is a binary file, not MLIR text",
        _ => return None,
    })
}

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
    (&["{\""], "this is JSON, not MLIR; use the kernel's .ttgir file, which Triton's cache keeps beside the .json"),
];

/// What `text` is and what to do about it, if it is in another language.
pub(crate) fn describe_text(text: &str) -> Option<&'static str> {
    let is_mlir = |line: &str| line.starts_with("module ") || line.starts_with("\"builtin.module\"");
    // Python may hold MLIR in a string, and MLIR may hold PTX in one: whichever comes first is the file's language.
    text.lines().take_while(|line| !is_mlir(line)).find_map(|line| {
        let (_, advice) = LANGUAGES.iter().find(|(starts, _)| starts.iter().any(|start| line.starts_with(start)))?;
        Some(*advice)
    })
}
