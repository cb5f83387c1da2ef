//! Seeded random programs that verify: arithmetic in nested loops, branches and blocks.
//!
//! Operands lean toward recent values and telling constants, and ops are often repeated, so that there is much to
//! fold and to merge. The bridge's oracle test uses this file too.

use fastrand::Rng;

/// The dialects beside the standard ones that a program may use.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "each test crate uses one")]
pub enum Flavour {
    /// `tt.func`, tensors with layouts, loads and stores.
    Triton,
    /// `func.func` in generic form.
    Mlir,
}

const INTS: &[&str] = &["i1", "i8", "i32", "i32", "i32", "i64", "!ints"];
const FLOATS: &[&str] = &["f16", "f32", "f32", "!floats"];
const ARGUMENTS: &[&str] = &[
    "i1", "i8", "i32", "i32", "i64", "f16", "f32", "!bools", "!ints", "!floats",
];

const INT_OPS: &str = "addi addi subi subi muli divsi divui ceildivsi ceildivui floordivsi remsi remui andi andi ori \
                       xori xori shli shrsi shrui maxsi maxui minsi minui";
const FLOAT_OPS: &str = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf";
const FUNCTIONS: &str = "arith.negf arith.negf math.absf math.ceil math.floor math.sqrt";
const CASTS: &[(&str, &str, &str)] = &[
    ("extui", "i1", "i32"),
    ("extsi", "i8", "i32"),
    ("extui", "i8", "i32"),
    ("extsi", "i32", "i64"),
    ("extui", "!bools", "!ints"),
    ("trunci", "i64", "i32"),
    ("trunci", "i32", "i8"),
    ("trunci", "i32", "i1"),
    ("sitofp", "i32", "f32"),
    ("uitofp", "!ints", "!floats"),
    ("fptosi", "f32", "i32"),
    ("extf", "f16", "f32"),
    ("truncf", "f32", "f16"),
    ("bitcast", "f32", "i32"),
];
const ATTRIBUTES: &[&str] = &[
    "note",
    "weight = -3 : i8",
    r#"text = "a \"b\"\0A\C3\A9""#,
    "list = [1, 2.5, unit, @f::@g, [i32]]",
    r#""odd name" = {sizes = array<i32: 1, 2>, scale = 1.0e-3 : f32}"#,
];
const MAX_DEPTH: usize = 3;

/// The program of this seed: one function, whose ops have a mix of written and implied locations.
pub fn program(seed: u64, flavour: Flavour) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        flavour,
        text: String::new(),
        scope: Vec::new(),
        names: 0,
    };
    writer.function();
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
    names: usize,
}

/// Values.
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
        if self.chance(2) {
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
        if self.chance(25) {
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

    /// `%a: i32, %b: f32`, which come into scope.
    fn arguments(&mut self, types: &[&'static str]) -> String {
        types
            .iter()
            .map(|ty| format!("{}: {ty}", self.declare(ty)))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// Ops without regions.
impl Writer {
    fn simple_op(&mut self) {
        match self.rng.u8(..20) {
            0..7 => self.binary(INTS, INT_OPS),
            7..9 => self.binary(FLOATS, FLOAT_OPS),
            9..11 => self.comparison(),
            11..13 => {
                let ty = self.pick(ARGUMENTS);
                let mask = if ty.starts_with('!') && self.chance(50) {
                    "!bools"
                } else {
                    "i1"
                };
                let operands = self.values(&[mask, ty, ty]).join(", ");
                self.define(ty, format!("arith.select {operands} : {mask}, {ty}"));
            }
            13..15 => {
                let (name, from, to) = self.pick(CASTS);
                let operand = self.value(from);
                self.define(to, format!("arith.{name} {operand} : {from} to {to}"));
            }
            15 => {
                let (name, ty) = (self.word(FUNCTIONS), self.pick(FLOATS));
                let operand = self.value(ty);
                self.define(ty, format!("{name} {operand} : {ty}"));
            }
            16..18 => {
                if let Defined {
                    ty, op: Some(op), ..
                } = self.scope[self.rng.usize(..self.scope.len())].clone()
                {
                    self.define(ty, op);
                }
            }
            _ => self.effect(),
        }
    }

    fn binary(&mut self, types: &[&'static str], names: &'static str) {
        let (name, ty) = (self.word(names), self.pick(types));
        let flags = match name {
            _ if self.chance(80) => "",
            "addi" | "muli" => self.pick(&[" overflow<nsw>", " overflow<nsw, nuw>"]),
            "addf" | "mulf" => self.pick(&[" fastmath<contract>", " fastmath<nnan,ninf>"]),
            _ => "",
        };
        let (operands, attributes) = (self.values(&[ty, ty]).join(", "), self.attributes());
        self.define(
            ty,
            format!("arith.{name} {operands}{flags}{attributes} : {ty}"),
        );
    }

    fn comparison(&mut self) {
        let (name, predicate, ty) = if self.chance(75) {
            (
                "cmpi",
                self.word("eq eq ne ne slt sle sgt sge ult ule ugt uge"),
                self.pick(INTS),
            )
        } else {
            (
                "cmpf",
                self.word("false oeq ogt ole one ord ueq uge ult une uno true"),
                self.pick(FLOATS),
            )
        };
        let operands = self.values(&[ty, ty]).join(", ");
        self.define(
            if ty.starts_with('!') { "!bools" } else { "i1" },
            format!("arith.{name} {predicate}, {operands} : {ty}"),
        );
    }

    fn effect(&mut self) {
        let effect = match (self.flavour, self.rng.u8(..5)) {
            (Flavour::Triton, 0) => {
                format!("tt.store %pointer, {} : !tt.ptr<i32>", self.value("i32"))
            }
            (Flavour::Triton, 1 | 2) => {
                return drop(self.define("i32", "tt.load %pointer : !tt.ptr<i32>".into()));
            }
            (Flavour::Triton, 3) => {
                let scalar = self.value("i32");
                return drop(self.define("!ints", format!("tt.splat {scalar} : i32 -> !ints")));
            }
            _ => format!(r#"cf.assert {}, "holds""#, self.value("i1")),
        };
        self.line(&effect);
    }
}

/// Control flow.
impl Writer {
    fn ops(&mut self, depth: usize) {
        for _ in 0..self.rng.usize(..24 >> depth) {
            if depth < MAX_DEPTH && self.chance(12) {
                self.structured_op(depth + 1)
            } else {
                self.simple_op()
            }
        }
    }

    /// The rest of a block that yields `types`.
    fn body(&mut self, depth: usize, types: &[&'static str], scope: usize) {
        self.ops(depth);
        let yielded = self.typed_values(types);
        self.line(&format!("scf.yield {yielded}"));
        self.scope.truncate(scope);
    }

    fn structured_op(&mut self, depth: usize) {
        let types = self.some_types(0..3);
        let (condition, bounds, inits) = (
            self.value("i1"),
            self.values(&["i32"; 3]),
            self.values(&types),
        );
        let (name, list, scope, start) = (
            self.fresh(),
            types.join(", "),
            self.scope.len(),
            self.text.len(),
        );
        let carried = |writer: &mut Self| {
            let pairs = types
                .iter()
                .zip(&inits)
                .map(|(ty, init)| format!("{} = {init}", writer.declare(ty)));
            pairs.collect::<Vec<_>>().join(", ")
        };
        let mut before_attributes = "";
        match self.rng.u8(..5) {
            0..2 => {
                self.line(&format!("scf.if {condition} -> ({list}) {{"));
                self.body(depth, &types, scope);
                if !types.is_empty() || self.chance(50) {
                    self.line("} else {");
                    self.body(depth, &types, scope);
                }
            }
            2..4 => {
                let (induction, carried) = (self.declare("i32"), carried(self));
                let carried = if types.is_empty() {
                    carried
                } else {
                    format!("iter_args({carried}) -> ({list})")
                };
                let [lower, upper, step] = &bounds[..] else {
                    unreachable!()
                };
                self.line(&format!(
                    "scf.for {induction} = {lower} to {upper} step {step} {carried} : i32 {{"
                ));
                self.body(depth, &types, scope);
            }
            _ => {
                let carried = carried(self);
                self.line(&format!("scf.while ({carried}) : ({list}) -> ({list}) {{"));
                self.ops(depth);
                let (goes_on, forwarded) = (self.value("i1"), self.typed_values(&types));
                self.scope.truncate(scope);
                let arguments = self.arguments(&types);
                self.line(&format!(
                    "scf.condition({goes_on}) {forwarded}\n}} do {{\n^body({arguments}):"
                ));
                self.body(depth, &types, scope);
                before_attributes = " attributes";
            }
        }
        let attributes = self.attributes();
        self.text += &format!(
            "}}{}{attributes}",
            if attributes.is_empty() {
                ""
            } else {
                before_attributes
            }
        );
        let op = self.text.split_off(start);
        match types[..] {
            [] => self.line(&op),
            [ty] => drop(self.define(ty, op)),
            _ => {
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

    /// Two blocks that the one before chooses between, and the start of the block where they meet.
    fn diamond(&mut self, index: usize) {
        let (types, condition) = (self.some_types(1..3), self.value("i1"));
        self.line(&format!(
            "cf.cond_br {condition}, ^left{index}, ^right{index}"
        ));
        let scope = self.scope.len();
        for side in ["left", "right"] {
            self.line(&format!("^{side}{index}:"));
            self.ops(MAX_DEPTH);
            let passed = self.typed_values(&types);
            self.line(&format!("cf.br ^join{index}({passed})"));
            self.scope.truncate(scope);
        }
        let arguments = self.arguments(&types);
        self.line(&format!("^join{index}({arguments}):"));
    }

    fn function(&mut self) {
        let results = self.some_types(3..9);
        let (arguments, inputs, outputs) = (
            self.arguments(ARGUMENTS),
            ARGUMENTS.join(", "),
            results.join(", "),
        );
        let layout = match self.flavour {
            Flavour::Triton => {
                ", #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>"
            }
            Flavour::Mlir => "",
        };
        for (alias, element) in [("bools", "i1"), ("ints", "i32"), ("floats", "f32")] {
            self.line(&format!("!{alias} = tensor<4x{element}{layout}>"));
        }
        self.line(&match self.flavour {
            Flavour::Triton => format!(
                "module attributes {{\"ttg.num-warps\" = 4 : i32}} {{\n\
                 tt.func @f(%pointer: !tt.ptr<i32>, {arguments}) -> ({outputs}) {{"
            ),
            Flavour::Mlir => format!(
                "\"func.func\"() <{{sym_name = \"f\", function_type = ({inputs}) -> ({outputs})}}> ({{\n^entry({arguments}):"
            ),
        });
        for index in 0..self.rng.usize(1..4) {
            self.ops(0);
            if self.chance(25) {
                self.diamond(index);
            }
        }
        let returned = self.values(&results).join(", ");
        self.line(&match self.flavour {
            Flavour::Triton => format!("tt.return {returned} : {outputs}\n}}\n}}"),
            Flavour::Mlir => {
                format!("\"func.return\"({returned}) : ({outputs}) -> ()\n}}) : () -> ()")
            }
        });
    }
}
