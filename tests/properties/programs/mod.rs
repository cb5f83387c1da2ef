//! Seeded random programs that verify: arithmetic in nested loops, branches, blocks and functions.
//!
//! Operands lean toward recent values and telling constants, and ops are often repeated, so that there is much to
//! fold and to merge. The bridge's oracle test uses them too.

mod functions;
mod simple;
mod structured;

use fastrand::Rng;

/// The dialects beside the standard ones that a program may use.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "each test crate uses one")]
pub enum Flavour {
    /// `tt.func`, tensors with layouts, loads and stores.
    Triton,
    /// `func.func`.
    Mlir,
}

const ARGUMENTS: &[&str] = &[
    "i1", "i8", "i16", "i32", "i32", "i64", "index", "f16", "f32", "!bools", "!ints", "!floats",
];

const ATTRIBUTES: &[&str] = &[
    "note",
    "weight = -3 : i8",
    r#"text = "a \"b\"\0A\C3\A9""#,
    "list = [1, 2.5, unit, @f::@g, [i32]]",
    r#""odd name" = {sizes = array<i32: 1, 2>, scale = 1.0e-3 : f32}"#,
];
const MAX_DEPTH: usize = 3;

/// The program of this seed: a few functions, whose ops have a mix of written and implied locations.
pub fn program(seed: u64, flavour: Flavour) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        flavour,
        text: String::new(),
        scope: Vec::new(),
        callees: Vec::new(),
        names: 0,
    };
    writer.module();
    writer.text
}

#[derive(Clone)]
struct Defined {
    name: String,
    ty: &'static str,
    /// What follows the `=`, if it can be written again.
    op: Option<String>,
}

struct Writer {
    rng: Rng,
    flavour: Flavour,
    text: String,
    scope: Vec<Defined>,
    callees: Vec<functions::Signature>,
    names: usize,
}

impl Writer {
    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }

    fn line(&mut self, line: &str) {
        self.text += line;
        self.text += "\n";
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn declare(&mut self, ty: &'static str) -> String {
        let name = self.fresh();
        self.scope.push(Defined {
            name: name.clone(),
            ty,
            op: None,
        });
        name
    }

    fn define(&mut self, ty: &'static str, op: String) -> String {
        let (name, location) = (self.fresh(), self.location());
        self.line(&format!("{name} = {op}{location}"));
        self.scope.push(Defined {
            name: name.clone(),
            ty,
            op: Some(op),
        });
        name
    }

    /// An op with any number of results, which come into scope.
    fn define_all(&mut self, types: &[&'static str], op: String) {
        match types {
            [] => self.line(&op),
            [ty] => drop(self.define(ty, op)),
            _ => {
                let name = self.fresh();
                self.line(&format!("{name}:{} = {op}", types.len()));
                let results = types.iter().enumerate().map(|(index, &ty)| Defined {
                    name: format!("{name}#{index}"),
                    ty,
                    op: None,
                });
                self.scope.extend(results);
            }
        }
    }

    fn location(&mut self) -> String {
        let place = format!(r#""kernel.py":{}:{}"#, self.rng.u8(1..9), self.rng.u8(0..3));
        match self.rng.u8(..9) {
            0 => " loc(unknown)".into(),
            1 => format!(r#" loc("x"({place}))"#),
            2 => format!(r#" loc(callsite({place} at "caller.py":4:2))"#),
            3 => format!(r#" loc(fused[{place}, "other.py":1:1 to 2:5])"#),
            4..7 => format!(" loc({place})"),
            _ => String::new(),
        }
    }

    fn attributes(&mut self) -> String {
        if self.chance(8) {
            format!(" {{{}}}", self.pick(ATTRIBUTES))
        } else {
            String::new()
        }
    }

    fn constant(&mut self, ty: &'static str) -> String {
        // MLIR 22 crashes on an `arith.addui_extended` of poison, so those have a type of their own.
        if ty != "i16" && self.chance(2) {
            return self.define(ty, format!("ub.poison : {ty}"));
        }
        let literals = match ty {
            "i1" => "0 1",
            "!bools" => "true false",
            "f16" => "0.0 -0.0 1.0 0.1 -2.5 65504.0 0x7C00 0x7E00",
            "f32" | "!floats" => "0.0 -0.0 1.0 1.0 0.1 -2.5 3.0e38 1.0e-40 0xFF800000 0x7FC00000",
            _ => "0 0 1 1 -1 -1 2 3 7 -5 127 -128",
        };
        let value = match (ty.starts_with('!'), self.chance(70)) {
            (false, _) => self.word(literals).to_owned(),
            (true, true) => format!("dense<{}>", self.word(literals)),
            (true, false) => format!(
                "dense<[{}]>",
                [(); 4].map(|()| self.word(literals)).join(", ")
            ),
        };
        self.define(ty, format!("arith.constant {value} : {ty}"))
    }

    fn value(&mut self, ty: &'static str) -> String {
        if self.chance(25) || self.scope.iter().all(|value| value.ty != ty) {
            return self.constant(ty);
        }
        let reach = self.pick(&[2, 3, usize::MAX]);
        let candidates: Vec<_> = self
            .scope
            .iter()
            .rev()
            .filter(|value| value.ty == ty)
            .take(reach)
            .collect();
        candidates[self.rng.usize(..candidates.len())].name.clone()
    }

    fn values(&mut self, types: &[&'static str]) -> Vec<String> {
        types.iter().map(|ty| self.value(ty)).collect()
    }

    /// `%a, %b : i32, f32`, or nothing.
    fn typed_values(&mut self, types: &[&'static str]) -> String {
        if types.is_empty() {
            String::new()
        } else {
            format!("{} : {}", self.values(types).join(", "), types.join(", "))
        }
    }

    fn some_types(&mut self, counts: std::ops::Range<usize>) -> Vec<&'static str> {
        (0..self.rng.usize(counts))
            .map(|_| self.pick(ARGUMENTS))
            .collect()
    }

    /// Picks from two types, so that the values of a list can stand in for each other.
    fn alike_types(&mut self, counts: std::ops::Range<usize>) -> Vec<&'static str> {
        let choices = [self.pick(&["i1", "i32"]), self.pick(ARGUMENTS)];
        (0..self.rng.usize(counts))
            .map(|_| self.pick(&choices))
            .collect()
    }

    /// `%a: i32, %b: f32`, which come into scope.
    fn arguments(&mut self, types: &[&'static str]) -> String {
        types
            .iter()
            .map(|ty| format!("{}: {ty}", self.declare(ty)))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
