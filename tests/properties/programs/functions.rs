//! Functions, the calls between them and the branches inside them.

use super::{ARGUMENTS, Flavour, MAX_DEPTH, Writer};

#[derive(Clone)]
pub(super) struct Signature {
    name: String,
    inputs: Vec<&'static str>,
    results: Vec<&'static str>,
}

/// A block's name, and the types of its arguments.
type Target = (String, Vec<&'static str>);

impl Writer {
    pub(super) fn module(&mut self) {
        let layout = match self.flavour {
            Flavour::Triton => {
                ", #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>"
            }
            Flavour::Mlir => "",
        };
        for (alias, element) in [("bools", "i1"), ("ints", "i32"), ("floats", "f32")] {
            self.line(&format!("!{alias} = tensor<4x{element}{layout}>"));
        }
        self.line(match self.flavour {
            Flavour::Triton => r#"module attributes {"ttg.num-warps" = 4 : i32} {"#,
            Flavour::Mlir => "module {",
        });
        let helpers: Vec<Signature> = (0..self.rng.u8(..4))
            .map(|index| Signature {
                name: format!("helper{index}"),
                inputs: self.some_types(0..4),
                results: self.some_types(0..3),
            })
            .collect();
        let may_recurse = self.chance(15);
        for (index, helper) in helpers.iter().enumerate() {
            self.callees = helpers[..if may_recurse { helpers.len() } else { index }].to_vec();
            let visibility = self.word("private private private public");
            self.function(visibility, helper, 1);
        }
        self.callees = helpers;
        let main = Signature {
            name: "f".into(),
            inputs: ARGUMENTS.to_vec(),
            results: self.some_types(3..9),
        };
        self.function("public", &main, 0);
        self.line("}");
    }

    /// The dialect of functions, and the parameter that each has before those of its signature.
    fn convention(&self) -> (&'static str, Option<(&'static str, &'static str)>) {
        match self.flavour {
            Flavour::Triton => ("tt", Some(("%pointer", "!tt.ptr<i32>"))),
            Flavour::Mlir => ("func", None),
        }
    }

    fn function(&mut self, visibility: &str, signature: &Signature, depth: usize) {
        let (dialect, pointer) = self.convention();
        self.scope.clear();
        let mut parameters = Vec::from_iter(pointer.map(|(name, ty)| format!("{name}: {ty}")));
        for ty in &signature.inputs {
            parameters.push(self.arguments(&[ty]));
        }
        self.line(&format!(
            "{dialect}.func {visibility} @{}({}) -> ({}) {{",
            signature.name,
            parameters.join(", "),
            signature.results.join(", ")
        ));
        for _ in 0..self.rng.usize(1..4 - depth) {
            self.ops(depth);
            if self.chance(25) {
                self.tangle(signature);
            }
        }
        self.return_from(signature);
        self.line("}");
    }

    fn return_from(&mut self, signature: &Signature) {
        let returned = self.typed_values(&signature.results);
        self.line(&format!("{}.return {returned}", self.convention().0));
    }

    pub(super) fn call(&mut self) {
        let Some(callee) = self.rng.choice(&self.callees).cloned() else {
            return;
        };
        let (dialect, pointer) = self.convention();
        let (mut values, mut types): (Vec<_>, Vec<_>) = pointer
            .map(|(name, ty)| (name.to_owned(), ty))
            .into_iter()
            .unzip();
        values.extend(self.values(&callee.inputs));
        types.extend(&callee.inputs);
        let op = format!(
            "{dialect}.call @{}({}) : ({}) -> ({})",
            callee.name,
            values.join(", "),
            types.join(", "),
            callee.results.join(", ")
        );
        self.define_all(&callee.results, op);
    }

    /// A few blocks that branch to each other, mostly forwards, and the start of the one that follows them.
    fn tangle(&mut self, signature: &Signature) {
        let blocks: Vec<Target> = (0..self.rng.usize(2..6))
            .map(|_| (self.fresh().replace('%', "^"), self.alike_types(0..3)))
            .collect();
        self.branch_to(&blocks);
        let scope = self.scope.len();
        for (index, (name, types)) in blocks.iter().enumerate() {
            self.scope.truncate(scope);
            let arguments = self.arguments(types);
            self.line(&format!("{name}({arguments}):"));
            if index + 1 == blocks.len() {
                return;
            }
            if self.chance(60) {
                self.ops(MAX_DEPTH - 1);
            }
            match self.rng.u8(..10) {
                0 => self.return_from(signature),
                1 => self.branch_to(&blocks),
                _ => self.branch_to(&blocks[index + 1..]),
            }
        }
    }

    fn branch_to(&mut self, targets: &[Target]) {
        let branch = match self.rng.u8(..7) {
            0..2 => format!("cf.br {}", self.edge(targets)),
            2..6 => {
                let condition = self.value("i1");
                format!(
                    "cf.cond_br {condition}, {}, {}",
                    self.edge(targets),
                    self.edge(targets)
                )
            }
            _ => {
                let mut cases = self.edge(targets);
                // MLIR cannot read `%results#1` among the operands of the default.
                while cases.contains('#') {
                    cases = self.edge(targets);
                }
                for label in &[1, -1, 0][..self.rng.usize(..4)] {
                    cases += &format!(", {label}: {}", self.edge(targets));
                }
                format!("cf.switch {} : i8, [default: {cases}]", self.value("i8"))
            }
        };
        self.line(&branch);
    }

    fn edge(&mut self, targets: &[Target]) -> String {
        let (name, types) = &targets[self.rng.usize(..targets.len())];
        if types.is_empty() {
            return name.clone();
        }
        format!("{name}({})", self.typed_values(types))
    }
}
