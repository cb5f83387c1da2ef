//! The ops of `scf`.

use super::{MAX_DEPTH, Writer};

type Types<'a> = &'a [&'static str];

impl Writer {
    /// A run of ops. In a nested block it is often empty or one op long.
    pub(super) fn ops(&mut self, depth: usize) {
        let is_short = depth > 0 && self.chance(40);
        let (limit, nesting) = if is_short { (2, 60) } else { (24 >> depth, 12) };
        for _ in 0..self.rng.usize(..limit) {
            if depth < MAX_DEPTH && self.chance(nesting) {
                self.structured_op(depth + 1)
            } else {
                self.simple_op()
            }
        }
    }

    fn structured_op(&mut self, depth: usize) {
        let types = self.alike_types(0..4);
        let condition = self.value("i1");
        let op = match self.rng.u8(..14) {
            0..5 => self.branch(depth, &types, &condition),
            5 => {
                let first = self.branch(depth, &types, &condition);
                self.define_all(&types, first);
                self.branch(depth, &types, &condition)
            }
            6..10 => self.for_loop(depth, &types),
            10 | 11 => self.while_loop(depth, &types),
            12 => self.switch(depth, &types),
            _ => {
                let body = self.region(depth, &types, self.scope.len());
                format!("scf.execute_region -> ({}) {body}", types.join(", "))
            }
        };
        self.define_all(&types, op);
    }

    /// A region that yields `types`. The values after the first `scope` leave scope with it.
    fn region(&mut self, depth: usize, types: Types, scope: usize) -> String {
        let start = self.text.len();
        self.ops(depth);
        let yielded = self.typed_values(types);
        self.scope.truncate(scope);
        format!("{{\n{}scf.yield {yielded}\n}}", self.text.split_off(start))
    }

    fn branch(&mut self, depth: usize, types: Types, condition: &str) -> String {
        let mut regions = self.region(depth, types, self.scope.len());
        if !types.is_empty() || self.chance(50) {
            regions += " else ";
            regions += &self.region(depth, types, self.scope.len());
        }
        let attributes = self.attributes();
        format!(
            "scf.if {condition} -> ({}) {regions}{attributes}",
            types.join(", ")
        )
    }

    fn switch(&mut self, depth: usize, types: Types) -> String {
        let mut op = format!("scf.index_switch {}", self.value("index"));
        if !types.is_empty() {
            op += &format!(" -> {}", types.join(", "));
        }
        for label in self.pick(&[&["default"][..], &["case 1", "case 0", "default"]]) {
            op += &format!("\n{label} {}", self.region(depth, types, self.scope.len()));
        }
        op
    }

    /// `%a = %init, ...`, whose names come into scope.
    fn carried(&mut self, types: Types, inits: &[String]) -> String {
        let pairs = types.iter().zip(inits);
        let pairs = pairs.map(|(ty, init)| format!("{} = {init}", self.declare(ty)));
        pairs.collect::<Vec<_>>().join(", ")
    }

    fn for_loop(&mut self, depth: usize, types: Types) -> String {
        let [lower, upper, step] = [(); 3].map(|()| self.value("i32"));
        let (inits, scope) = (self.values(types), self.scope.len());
        let (induction, mut carried) = (self.declare("i32"), self.carried(types, &inits));
        if !types.is_empty() {
            carried = format!("iter_args({carried}) -> ({})", types.join(", "));
        }
        let (body, attributes) = (self.region(depth, types, scope), self.attributes());
        format!(
            "scf.for {induction} = {lower} to {upper} step {step} {carried} : i32 {body}{attributes}"
        )
    }

    fn while_loop(&mut self, depth: usize, results: Types) -> String {
        let mut types = results.to_vec();
        if self.chance(30) {
            types = self.alike_types(0..4);
        }
        let (inits, scope, start) = (self.values(&types), self.scope.len(), self.text.len());
        let carried = self.carried(&types, &inits);
        self.ops(depth);
        let (goes_on, forwarded) = (self.value("i1"), self.typed_values(results));
        let before = self.text.split_off(start);
        self.scope.truncate(scope);
        let arguments = self.arguments(results);
        let after = self.region(depth, &types, scope);
        let mut attributes = self.attributes();
        if !attributes.is_empty() {
            attributes.insert_str(0, " attributes");
        }
        format!(
            "scf.while ({carried}) : ({}) -> ({}) {{\n{before}scf.condition({goes_on}) {forwarded}\n\
             }} do {{\n^body({arguments}):{}{attributes}",
            types.join(", "),
            results.join(", "),
            &after[1..],
        )
    }
}
