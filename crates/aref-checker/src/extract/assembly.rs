//! Screens inline PTX. It is harmless only if each of its instructions is known to be.

/// Instructions that only compute in registers, or pause, or order global memory.
const HARMLESS: &[&str] = &[
    "abs",
    "activemask",
    "add",
    "addc",
    "and",
    "bfe",
    "bfi",
    "bfind",
    "bmsk",
    "bra",
    "brev",
    "clmad",
    "clz",
    "cnot",
    "copysign",
    "cos",
    "createpolicy",
    "cvt",
    "cvta",
    "div",
    "dp2a",
    "dp4a",
    "elect",
    "ex2",
    "fma",
    "fns",
    "griddepcontrol",
    "isspacep",
    "lg2",
    "lop3",
    "mad",
    "mad24",
    "madc",
    "match",
    "max",
    "min",
    "mma",
    "mov",
    "movmatrix",
    "mul",
    "mul24",
    "nanosleep",
    "neg",
    "not",
    "or",
    "pmevent",
    "popc",
    "prmt",
    "rcp",
    "redux",
    "rem",
    "rsqrt",
    "sad",
    "selp",
    "set",
    "setp",
    "shf",
    "shfl",
    "shl",
    "shr",
    "sin",
    "slct",
    "sqrt",
    "sub",
    "subc",
    "szext",
    "tanh",
    "testp",
    "trap",
    "vabsdiff",
    "vabsdiff2",
    "vabsdiff4",
    "vadd",
    "vadd2",
    "vadd4",
    "vavrg2",
    "vavrg4",
    "vmad",
    "vmax",
    "vmax2",
    "vmax4",
    "vmin",
    "vmin2",
    "vmin4",
    "vote",
    "vset",
    "vset2",
    "vset4",
    "vshl",
    "vshr",
    "vsub",
    "vsub2",
    "vsub4",
    "xor",
];
/// Instructions that are harmless if they name one of [`OFF_CHIP`]. A generic address may lie in shared memory.
const ACCESSES: &[&str] = &[
    "applypriority",
    "atom",
    "discard",
    "ld",
    "ldu",
    "multimem",
    "prefetch",
    "red",
    "st",
];
const STORES: &[&str] = &["atom", "discard", "multimem", "red", "st"];
const OFF_CHIP: &[&str] = &["global", "const", "param", "local"];
/// What a `fence` may say and still order nothing but ordinary accesses.
const PLAIN_FENCE: &[&str] = &["sc", "acq_rel", "acquire", "release", "cta", "gpu", "sys"];
/// Instructions whose result differs between the threads of a warp, whatever their operands.
const PER_THREAD: &[&str] = &["activemask", "elect"];

/// The statements of a text, without comments, braces before them, labels and guards.
fn statements(text: &str) -> Vec<String> {
    let mut code = String::new();
    let mut rest = text;
    while let Some(start) = [rest.find("//"), rest.find("/*")]
        .into_iter()
        .flatten()
        .min()
    {
        let end = if rest[start..].starts_with("//") {
            "\n"
        } else {
            "*/"
        };
        code += &rest[..start];
        code.push(' ');
        rest = rest[start + 2..]
            .split_once(end)
            .map_or("", |(_, after)| after);
    }
    code += rest;
    let bare = code
        .split(';')
        .map(without_prefixes)
        .filter(|statement| !statement.is_empty());
    bare.map(str::to_owned).collect()
}

fn without_prefixes(mut statement: &str) -> &str {
    loop {
        statement =
            statement.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '{' | '}'));
        let word = statement
            .split(char::is_whitespace)
            .next()
            .unwrap_or_default();
        let label = word
            .split_once(':')
            .filter(|(name, after)| !name.contains('.') && !after.starts_with(':'));
        match label {
            _ if word.starts_with('@') => statement = &statement[word.len()..],
            // `${:uid}` makes a label unique.
            _ if word.contains("${:uid}") && word.ends_with(':') => {
                statement = &statement[word.len()..]
            }
            Some((name, _)) => statement = &statement[name.len() + 1..],
            None => return statement.trim_end(),
        }
    }
}

/// The parts of a statement's opcode: `ld`, `global` and `u32` for `ld.global.u32 $0, [$1]`.
fn opcode(statement: &str) -> (&str, Vec<&str>) {
    let word = statement
        .split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '_' | ':'))
        .next();
    let mut parts = word.unwrap_or_default().split('.');
    (parts.next().unwrap_or_default(), parts.collect())
}

/// Whether the text can touch no barrier and no on-chip memory, and synchronises no more than a warp.
pub(super) fn is_harmless(text: &str) -> bool {
    // In a string, these would start no comment and end no statement.
    let mut strings = text.split('"').skip(1).step_by(2);
    if strings.any(|string| string.contains(['/', ';', '\\'])) {
        return false;
    }
    statements(text).iter().all(|statement| {
        let (name, modifiers) = opcode(statement);
        match name {
            "" => matches!(modifiers.first(), Some(&("reg" | "pragma" | "local"))),
            "bar" => modifiers == ["warp", "sync"],
            "fence" | "membar" => modifiers
                .iter()
                .all(|modifier| PLAIN_FENCE.contains(modifier) || *modifier == "gl"),
            _ if ACCESSES.contains(&name) => {
                modifiers.iter().any(|modifier| OFF_CHIP.contains(modifier))
                    && !modifiers
                        .iter()
                        .any(|it| it.starts_with("shared") || it.starts_with("mbarrier"))
            }
            _ => HARMLESS.contains(&name),
        }
    })
}

/// Whether the text does nothing but read its CTA's rank in the cluster.
pub(super) fn reads_cta_rank(text: &str) -> bool {
    matches!(&statements(text)[..], [only] if opcode(only).0 == "mov" && only.ends_with("%cluster_ctarank"))
}

/// Whether a text that is harmless may write global memory, whatever its op says of its effects.
pub(super) fn may_store(text: &str) -> bool {
    let is_store = |statement: &String| STORES.contains(&opcode(statement).0);
    statements(text).iter().any(is_store)
}

/// Whether it reads a counter that goes on by itself.
pub(super) fn reads_clock(text: &str) -> bool {
    ["%clock", "%globaltimer", "%pm"]
        .iter()
        .any(|register| text.contains(register))
}

/// Whether its results may differ between threads or CTAs that give it the same operands.
pub(super) fn depends_on_thread(text: &str) -> bool {
    const SPECIAL: [&str; 7] = [
        "%tid",
        "%laneid",
        "%lanemask",
        "%warpid",
        "%ctaid",
        "%cluster_cta",
        "%smid",
    ];
    statements(text).iter().any(|statement| {
        PER_THREAD.contains(&opcode(statement).0)
            || SPECIAL.iter().any(|register| statement.contains(register))
    })
}

#[cfg(test)]
mod tests {
    use super::{depends_on_thread, is_harmless, reads_cta_rank};

    #[test]
    fn arithmetic_and_global_accesses_are_harmless() {
        let texts = [
            "",
            "ex2.approx.ftz.f32 $0, $1;",
            "{ .reg .b64 ra, rb; mov.b64 ra, { $2, $3 }; add.f32x2 ra, ra, rb; mov.b64 { $0, $1 }, ra; }",
            "{\n.reg .pred p; // a barrier is not needed; see above\nsetp.eq.u32 p, $1, 0; /* bar.sync 0; */\n@!p neg.s32 $0, $1;\n}",
            "again: ld.global.acquire.gpu.L1::no_allocate.u32 $0, [$1]; @p bra again;",
            "wait_${:uid}: nanosleep.u32 10;",
            "fence.acq_rel.gpu; bar.warp.sync 0xffffffff; griddepcontrol.wait;",
        ];
        for text in texts {
            assert!(is_harmless(text), "{text}");
        }
    }

    #[test]
    fn all_else_is_not() {
        let texts = [
            "bar.cta.sync 1, 512; mov.u32 $0, 0;",
            "mov.u32 $0, 0;\n@p\tbarrier.sync 1;",
            "{ wait: mbarrier.try_wait.parity.b64 p, [$1], 0; }",
            "st.u32 [$0], $1;",
            "ld.shared::cta.u32 $0, [$1];",
            "ldmatrix.sync.aligned.m8n8.x1.b16 {$0}, [$1];",
            "fence.proxy.async;",
            "membar.proxy.alias;",
            "wgmma.wait_group.sync.aligned 0;",
            "multimem.cp.async.bulk.global.shared::cta.bulk_group [$0], [$1], 128;",
            ".pragma \"//\"; bar.sync 1;",
            "exit;",
            "call f;",
            ".shared .b32 x;",
            "an.instruction.of.the.future;",
        ];
        for text in texts {
            assert!(!is_harmless(text), "{text}");
        }
    }

    #[test]
    fn special_registers_are_told_apart() {
        assert!(reads_cta_rank("mov.u32 $0, %cluster_ctarank;"));
        assert!(!reads_cta_rank(
            "mov.u32 $0, %cluster_ctarank; add.u32 $0, $0, 1;"
        ));
        assert!(depends_on_thread("mov.u32 $0, %tid.x;"));
        assert!(!depends_on_thread(
            ".reg .b32 %t; mov.u32 %t, $1; mov.u32 $0, %t;"
        ));
    }
}
