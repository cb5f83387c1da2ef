//! Ops without regions.

use super::{ARGUMENTS, Defined, Flavour, Writer};

const INTS: &[&str] = &["i1", "i8", "i32", "i32", "i32", "i64", "!ints"];
const FLOATS: &[&str] = &["f16", "f32", "f32", "!floats"];
const INT_PREDICATES: &str = "eq eq ne ne slt sle sgt sge ult ule ugt uge";
const FLOAT_PREDICATES: &str = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno";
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
    ("bitcast", "i32", "f32"),
    ("extui", "i8", "i64"),
    ("extsi", "i8", "i64"),
    ("sitofp", "i8", "f16"),
    ("uitofp", "i8", "f32"),
    ("uitofp", "i32", "f32"),
    // None narrows an index: MLIR 22 takes a cast there and back for no change even then.
    ("index_cast", "i32", "index"),
    ("index_cast", "i64", "index"),
    ("index_cast", "index", "i64"),
    ("index_castui", "i32", "index"),
    ("index_castui", "index", "i64"),
];

impl Writer {
    pub(super) fn simple_op(&mut self) {
        match self.rng.u8(..26) {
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
            20 => self.call(),
            21 => self.extended(),
            22..26 => self.idiom(),
            16..18 if !self.scope.is_empty() => {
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
            // MLIR keeps these flags even when it wraps the constants that it combines, so none may come near that.
            "addi" | "muli" if ty == "i64" => " overflow<nsw>",
            "shli" => " overflow<nsw, nuw>",
            "addf" | "mulf" => self.pick(&[" fastmath<contract>", " fastmath<nnan,ninf>"]),
            _ => "",
        };
        let (operands, attributes) = (self.values(&[ty, ty]).join(", "), self.attributes());
        self.define(
            ty,
            format!("arith.{name} {operands}{flags}{attributes} : {ty}"),
        );
    }

    fn extended(&mut self) {
        let (name, ty) = self.pick(&[
            ("addui", "i16"),
            ("mulsi", "i8"),
            ("mulsi", "i32"),
            ("mului", "i32"),
        ]);
        let op = format!(
            "arith.{name}_extended {} : {ty}",
            self.values(&[ty, ty]).join(", ")
        );
        match name {
            "addui" => self.define_all(&[ty, "i1"], format!("{op}, i1")),
            _ => self.define_all(&[ty, ty], op),
        }
    }

    /// A few ops in a shape that canonicalisation looks for, and that chance would seldom make.
    fn idiom(&mut self) {
        match self.rng.u8(..6) {
            0 | 1 => {
                let ty = self.pick(INTS);
                let names = self.pick(&["addi subi", "addi subi muli", "andi ori xori"]);
                let mut value = self.value(ty);
                for _ in 0..self.rng.u8(2..4) {
                    let mut operands = [value, self.constant(ty)];
                    self.rng.shuffle(&mut operands);
                    let op = format!("arith.{} {} : {ty}", self.word(names), operands.join(", "));
                    value = self.define(ty, op);
                }
            }
            2 => {
                let (flag, one) = (
                    self.value("i1"),
                    self.define("i1", "arith.constant true".into()),
                );
                self.define("i1", format!("arith.xori {flag}, {one} : i1"));
            }
            3 => {
                let cast = self.word("extsi extui");
                let [lhs, rhs] = [(); 2].map(|()| {
                    let narrow = self.value("i8");
                    self.define("i32", format!("arith.{cast} {narrow} : i8 to i32"))
                });
                let (name, ty) = self.pick(&[
                    ("andi", "i32"),
                    ("ori", "i32"),
                    ("xori", "i32"),
                    ("cmpi eq,", "i1"),
                    ("cmpi slt,", "i1"),
                ]);
                self.define(ty, format!("arith.{name} {lhs}, {rhs} : i32"));
            }
            4 => {
                let (cast, ty) = (self.word("sitofp uitofp"), self.word("i1 i8 i32 i64"));
                let (int, predicate) = (self.value(ty), self.word(FLOAT_PREDICATES));
                let lhs = self.define("f32", format!("arith.{cast} {int} : {ty} to f32"));
                let bound = self.word(
                    "0.0 -0.0 0.5 -0.5 3.0 4.4 -4.4 127.0 127.5 -128.0 -128.5 255.5 3.0e7 3.0e20",
                );
                let rhs = self.define("f32", format!("arith.constant {bound} : f32"));
                self.define("i1", format!("arith.cmpf {predicate}, {lhs}, {rhs} : f32"));
            }
            _ => {
                let (lhs, rhs) = (self.value("i32"), self.value("i32"));
                let predicate = self.word(INT_PREDICATES);
                let test = self.define("i1", format!("arith.cmpi {predicate}, {lhs}, {rhs} : i32"));
                let mut choices = [lhs, rhs];
                self.rng.shuffle(&mut choices);
                self.define(
                    "i32",
                    format!("arith.select {test}, {} : i32", choices.join(", ")),
                );
            }
        }
    }

    fn comparison(&mut self) {
        let (name, predicate, ty) = if self.chance(75) {
            ("cmpi", self.word(INT_PREDICATES), self.pick(INTS))
        } else {
            ("cmpf", self.word(FLOAT_PREDICATES), self.pick(FLOATS))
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
