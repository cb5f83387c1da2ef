//! Runs random nests of control flow after stages were assigned. However tokens are carried, swapped or captured, each
//! enter must get the next slot with the right phase, and each exit and `aref.buffer` the slot of its own enter.

use std::collections::HashMap;

use aref_dialects::Release;
use aref_ir::{Block, Module, Op, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::run;

/// Each works on one of the slots that the program holds.
#[derive(Clone, Debug)]
enum Statement {
    /// Takes the next slot in its place, and releases it before or after that.
    Renew {
        slot: usize,
        enters_first: bool,
    },
    Peek(usize),
    Rotate,
    For(u8, Vec<Statement>),
    While(u8, Vec<Statement>),
    If(bool, Vec<Statement>, Vec<Statement>),
    /// A loop that captures the tokens instead of carrying them.
    PeekInLoop(usize),
}

fn statements() -> impl Strategy<Value = Vec<Statement>> {
    let leaf = prop_oneof![
        3 => (0..2usize, any::<bool>()).prop_map(|(slot, enters_first)| Statement::Renew { slot, enters_first }),
        2 => (0..2usize).prop_map(Statement::Peek),
        1 => (0..2usize).prop_map(Statement::PeekInLoop),
        1 => Just(Statement::Rotate),
    ];
    let statement = leaf.prop_recursive(4, 24, 3, |inner| {
        let body = || prop::collection::vec(inner.clone(), 0..3);
        prop_oneof![
            (0..4u8, body()).prop_map(|(trips, body)| Statement::For(trips, body)),
            (0..3u8, body()).prop_map(|(trips, body)| Statement::While(trips, body)),
            (any::<bool>(), body(), body())
                .prop_map(|(taken, then, other)| Statement::If(taken, then, other)),
        ]
    });
    prop::collection::vec(statement, 1..4)
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    names: usize,
}

impl Writer {
    fn fresh(&mut self, count: usize) -> Vec<String> {
        self.names += count;
        (self.names - count..self.names)
            .map(|number| format!("%v{number}"))
            .collect()
    }

    fn enter(&mut self) -> String {
        let names = self.fresh(2);
        self.lines.push(format!(
            "{} = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token",
            names.join(", ")
        ));
        names[1].clone()
    }

    fn exit(&mut self, token: &str) {
        self.lines.push(format!(
            "nvws.aref.get.exit %a, {token} [#nvws.async_op<none>] : <[!ring]>, !token"
        ));
    }

    fn block(&mut self, statements: &[Statement], mut held: Vec<String>) -> Vec<String> {
        statements
            .iter()
            .for_each(|statement| self.statement(statement, &mut held));
        held
    }

    fn statement(&mut self, statement: &Statement, held: &mut Vec<String>) {
        let (count, own) = (held.len(), self.fresh(4));
        let types = vec!["!token"; count].join(", ");
        let (inside, tested, results) = (self.fresh(count), self.fresh(count), self.fresh(count));
        let bind = |names: &[String]| {
            names
                .iter()
                .zip(&*held)
                .map(|(a, b)| format!("{a} = {b}"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let outcome = results.join(", ");
        match statement {
            Statement::Renew { slot, enters_first } => {
                let early = enters_first.then(|| self.enter());
                self.exit(&held[slot % count]);
                held[slot % count] = early.unwrap_or_else(|| self.enter());
                return;
            }
            Statement::Peek(slot) => {
                let token = &held[slot % count];
                return self.lines.push(format!(
                    "{} = nvws.aref.buffer %a, {token} : <[!ring]>, !token -> !slot",
                    own[0]
                ));
            }
            Statement::PeekInLoop(slot) => {
                self.lines
                    .push(format!("scf.for {} = %c0 to %c2 step %c1 : i32 {{", own[0]));
                self.statement(&Statement::Peek(*slot), held);
                return self.lines.push("}".into());
            }
            Statement::Rotate => return held.rotate_left(1),
            Statement::For(trips, body) => {
                let head = format!(
                    "scf.for {} = %c0 to %c{trips} step %c1 iter_args({})",
                    own[0],
                    bind(&inside)
                );
                self.lines
                    .push(format!("{outcome} = {head} -> ({types}) : i32 {{"));
                let last = self.block(body, inside).join(", ");
                self.lines.push(format!("scf.yield {last} : {types} }}"));
            }
            Statement::While(trips, body) => {
                let [trip, goes_on, same_trip, next] = &own[..] else {
                    unreachable!()
                };
                let arguments: String = inside
                    .iter()
                    .map(|name| format!("{name}: !token, "))
                    .collect();
                self.lines.push(format!(
                    "{outcome}, {trip}_end = scf.while ({trip} = %c0, {}) : (i32, {types}) -> ({types}, i32) {{
                     {goes_on} = arith.cmpi ne, {trip}, %c{trips} : i32
                     scf.condition({goes_on}) {}, {trip} : {types}, i32
                     }} do {{ ^body({arguments}{same_trip}: i32):
                     {next} = arith.addi {same_trip}, %c1 : i32",
                    bind(&tested),
                    tested.join(", "),
                ));
                let last = self.block(body, inside).join(", ");
                self.lines
                    .push(format!("scf.yield {next}, {last} : i32, {types} }}"));
            }
            Statement::If(taken, then, other) => {
                for (head, body) in [
                    (format!("{outcome} = scf.if %{taken} -> ({types})"), then),
                    ("else".into(), other),
                ] {
                    self.lines.push(head + " {");
                    let last = self.block(body, held.clone()).join(", ");
                    self.lines.push(format!("scf.yield {last} : {types} }}"));
                }
            }
        }
        *held = results;
    }
}

fn program(depth: i64, slots: usize, statements: &[Statement]) -> String {
    let mut writer = Writer::default();
    let held = (0..slots).map(|_| writer.enter()).collect();
    writer
        .block(statements, held)
        .iter()
        .for_each(|token| writer.exit(token));
    let constants: String = (0..4)
        .map(|number| format!("%c{number} = arith.constant {number} : i32\n"))
        .collect();
    format!(
        "#plain = #ttg.swizzled_shared<{{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}}>
         !ring = !ttg.memdesc<{depth}x32xf32, #plain, #ttg.shared_memory, mutable>
         !slot = !ttg.memdesc<32xf32, #plain, #ttg.shared_memory, mutable>
         !token = !ttg.async.token
         tt.func @f(%ring: !ring) {{
         {constants}%true = arith.constant true
         %false = arith.constant false
         %a = nvws.aref.create %ring : <[!ring]>
         {}
         tt.return }}",
        writer.lines.join("\n")
    )
}

/// Runs a function. The value of a token is how many enters came before its own.
struct Machine<'m> {
    m: &'m Module,
    values: HashMap<Value, i64>,
    depth: i64,
    enters: i64,
}

impl Machine<'_> {
    /// Returns the operands of the terminator.
    fn block(&mut self, block: Block, arguments: &[i64]) -> Vec<i64> {
        self.values.extend(
            self.m
                .arguments(block)
                .iter()
                .copied()
                .zip(arguments.iter().copied()),
        );
        let mut operands = Vec::new();
        for op in self.m.ops(block) {
            operands = self
                .m
                .operands(op)
                .iter()
                .map(|operand| self.values[operand])
                .collect();
            let results = self.op(op, &operands);
            self.values.extend(self.m.results(op).zip(results));
        }
        operands
    }

    fn op(&mut self, op: Op, operands: &[i64]) -> Vec<i64> {
        let m = self.m;
        let region = |index| m.entry_of(op, index).unwrap();
        match (m.name(op), operands) {
            ("arith.constant", _) => vec![m.int_attr(op, "value").unwrap()],
            ("arith.addi", [a, b]) => vec![a + b],
            ("arith.xori", [a, b]) => vec![a ^ b],
            ("arith.cmpi", [a, b]) => {
                vec![i64::from(a == b) ^ m.int_attr(op, "predicate").unwrap()]
            }
            ("arith.select", &[condition, a, b]) => vec![if condition != 0 { a } else { b }],
            ("scf.if", &[condition]) => self.block(region(usize::from(condition == 0)), &[]),
            ("scf.for", [from, to, _, initial @ ..]) => (*from..*to)
                .fold(initial.to_vec(), |carried, trip| {
                    self.block(region(0), &[&[trip], &*carried].concat())
                }),
            ("scf.while", initial) => {
                let mut tested = self.block(region(0), initial);
                while tested[0] != 0 {
                    let carried = self.block(region(1), &tested[1..]);
                    tested = self.block(region(0), &carried);
                }
                tested.split_off(1)
            }
            ("nvws.aref.get.enter", _) => {
                assert_eq!(
                    operands[1..],
                    [self.enters % self.depth, self.enters / self.depth % 2]
                );
                self.enters += 1;
                vec![0, self.enters - 1]
            }
            ("nvws.aref.get.exit" | "nvws.aref.buffer", _) => {
                assert_eq!(operands[2], operands[1] % self.depth);
                vec![0]
            }
            _ => vec![0],
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_access_gets_its_own_slot(depth in 2..6i64, slots in 1..3usize, statements in statements()) {
        let text = program(depth, slots, &statements);
        let (m, _) = run(Release::V3_9, &text, "nvws-assign-stage-phase");
        let body = m.entry_of(m.first_op(m.body()).unwrap(), 0).unwrap();
        Machine { m: &m, values: HashMap::new(), depth, enters: 0 }.block(body, &[0]);

        let (lowered, _) = run(Release::V3_6, &text, "nvws-lower-aref");
        prop_assert!(!aref_lower::has_arefs(&lowered, lowered.root()));
    }
}
