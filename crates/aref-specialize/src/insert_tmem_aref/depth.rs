//! Which accumulators get two slots, so that one is read out while the MMAs fill the other.
//!
//! The MMAs then come back to another slot than they left. That is right only if they start afresh each time, which
//! Triton takes for granted and [`restarts_in_each_slot`] proves.

use aref_dialects::ttg::{Layout, MemDesc};
use aref_dialects::{arith, scf, ttng};
use aref_ir::{Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::{Access, Buffer, Owner, flatten};
use super::ring;
use crate::insert_aref::shape_per_cta;
use crate::loops::{Loop, specialized_loop_around};
use crate::normalize::SINGLE_ACCUMULATOR;
use crate::tmem::{TmemOp, constant_flag};

/// The size of tensor memory, in words of 32 bits.
const ROWS: i64 = 128;
const COLUMNS: i64 = 512;
/// How many ops deep a flag is evaluated.
const FLAG_DEPTH: usize = 6;

/// The number of slots for each of `buffers`. Earlier ones have the first call on the memory.
pub(super) fn choose(m: &Module, buffers: &[Buffer]) -> Vec<i64> {
    // What is shared or allocated outside is live through the whole loop. Anything else may be overlaid.
    let lasts = |buffer: &&Buffer| buffer.is_shared() || buffer.enclosing.is_none();
    let mut used: FxHashMap<Op, Columns> = FxHashMap::default();
    for buffer in buffers.iter().filter(lasts) {
        for specialized in buffer.specialized_loops(m) {
            let columns = used.entry(specialized).or_default();
            *columns = columns.with_slot(m, buffer, 1);
        }
    }
    let mut depths = Vec::new();
    for buffer in buffers {
        let deepened = |op| {
            (
                op,
                used.get(&op)
                    .copied()
                    .unwrap_or_default()
                    .with_slot(m, buffer, 2),
            )
        };
        let deepened: Vec<(Op, Columns)> = buffer.specialized_loops(m).map(deepened).collect();
        let has_room = deepened
            .iter()
            .all(|(_, columns)| columns.total() <= COLUMNS);
        if has_room && ring::fits(buffer) && can_overlap(m, buffer) {
            used.extend(deepened);
            depths.push(2);
        } else {
            depths.push(1);
        }
    }
    depths
}

/// The least that the buffers of one loop take in each CTA.
#[derive(Clone, Copy, Default)]
struct Columns {
    whole: i64,
    /// Of buffers with half the rows. Two of those can share their columns.
    halves: i64,
    widest_half: i64,
}

impl Columns {
    fn total(self) -> i64 {
        self.whole
            .saturating_add(self.widest_half.max(self.halves / 2))
    }

    /// With the slot added that makes `buffer` `depth` slots deep.
    fn with_slot(mut self, m: &Module, buffer: &Buffer, depth: i64) -> Self {
        let Some(memory) = MemDesc::of(m.ty(buffer.alloc.result(m))) else {
            return self;
        };
        let layout = Layout::of(memory.encoding);
        let shape = layout
            .map(|layout| shape_per_cta(layout, memory.shape))
            .unwrap_or_default();
        let element = i64::from(memory.element.bit_width().unwrap_or(0));
        let words = shape.iter().copied().fold(element, i64::saturating_mul) / 32;
        let is_one_block = |layout: Layout| {
            layout.number("blockN") == shape.last().copied() && !layout.flag("twoCTAs")
        };
        if shape.first() == Some(&(ROWS / 2)) && layout.is_some_and(is_one_block) {
            let columns = words / (ROWS / 2);
            self.halves = self.halves.saturating_add(columns);
            self.widest_half = self.widest_half.max(columns * depth);
        } else {
            self.whole = self.whole.saturating_add(words / ROWS);
        }
        self
    }
}

fn can_overlap(m: &Module, buffer: &Buffer) -> bool {
    let mut mmas = m
        .users(buffer.alloc.result(m))
        .filter_map(|user| ttng::MmaV5::of(m, user));
    is_written_then_read(buffer)
        && mmas.all(|mma| looks_restarted(m, buffer, mma))
        && (!buffer.can_run || restarts_in_each_slot(m, buffer))
}

/// Whether, in the text, one partition writes it, then another reads it, and then the first has it again.
fn is_written_then_read(buffer: &Buffer) -> bool {
    let mut turns: Vec<(Owner, Option<TmemOp>)> = Vec::new();
    turns.extend(buffer.initializer.map(|owner| (owner, None)));
    list_turns(&buffer.accesses, &mut turns);
    turns.retain(|(owner, _)| *owner != Owner::Outside);
    let runs: Vec<_> = turns.chunk_by(|a, b| a.0 == b.0).collect();
    let [writer, reader, again] = runs[..] else {
        return false;
    };
    let reads = |&(_, op): &(Owner, Option<TmemOp>)| op.map(|op| matches!(op, TmemOp::Load(_)));
    let mut writes = writer
        .iter()
        .chain(&again[..again.len() - 1])
        .filter_map(reads);
    !writes.any(|reads| reads) && reader.iter().filter_map(reads).all(|reads| reads)
}

/// Lists the owner of each access, and that of the end of each block.
fn list_turns(accesses: &[Access], turns: &mut Vec<(Owner, Option<TmemOp>)>) {
    for access in accesses {
        turns.push((access.owner, access.direct()));
        for arm in access.arms() {
            list_turns(&arm.accesses, turns);
            turns.push((access.owner, None));
        }
    }
}

/// Triton's test of an MMA that stands directly in a loop: that something there may reset its accumulator.
fn looks_restarted(m: &Module, buffer: &Buffer, mma: ttng::MmaV5) -> bool {
    let Some(around) = m
        .parent(mma.op())
        .and_then(|parent| scf::For::of(m, parent))
    else {
        return true;
    };
    let accumulator = buffer.alloc.result(m);
    let is_forbidden = specialized_loop_around(m, mma.op())
        .is_some_and(|op| m.attr(op, SINGLE_ACCUMULATOR).is_some());
    if is_forbidden || mma.d(m) != accumulator || m.is_defined_in(accumulator, around.op()) {
        return false;
    }

    let (mut flag, mut first, mut seen) = (mma.use_d(m), None, FxHashSet::default());
    while let Some((owner, index)) = Loop::carrying(m, flag)
        && seen.insert(flag)
    {
        (flag, first) = (
            owner.yielded(m)[index],
            constant_flag(m, owner.inits(m)[index]),
        );
    }
    let is_store = |user| ttng::TmemStore::of(m, user).is_some() && m.encloses(around.op(), user);
    constant_flag(m, mma.use_d(m)) == Some(false)
        || (first, constant_flag(m, flag)) == (Some(false), Some(true))
        || m.is_defined_in(flag, around.op())
        || m.users(accumulator).any(is_store)
}

/// Whether nothing reads a slot that the writer has just come back to before it is overwritten.
fn restarts_in_each_slot(m: &Module, buffer: &Buffer) -> bool {
    let is_read = |access: &&Access| {
        matches!(access.direct(), Some(TmemOp::Load(_))) && access.owner != Owner::Outside
    };
    let Some(last_read) = flatten(&buffer.accesses).filter(is_read).last() else {
        return false;
    };
    let mut known = Known {
        m,
        reader: last_read.owner,
        conditions: Vec::new(),
        arms: Vec::new(),
    };
    known.fate_after(&buffer.accesses, last_read.op) != Fate::Read
}

/// What first becomes of the contents of a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Overwritten,
    Read,
    Untouched,
}

/// What is known on the way from a read to the next write.
#[derive(Clone)]
struct Known<'m> {
    m: &'m Module,
    reader: Owner,
    /// Values of type `i1`, each with what it is.
    conditions: Vec<(Value, bool)>,
    /// The branches that were left, each with the terminator that it was left by.
    arms: Vec<(Op, Op)>,
}

impl Known<'_> {
    /// The fate of the slot from `read`, which is among `accesses` or in one of them, to the end of their block.
    fn fate_after(&mut self, accesses: &[Access], read: Op) -> Fate {
        let m = self.m;
        let Some(position) = accesses
            .iter()
            .position(|access| m.encloses(access.op, read))
        else {
            return Fate::Read;
        };
        let access = &accesses[position];
        if let Some(arm) = access
            .arms()
            .iter()
            .find(|arm| m.ancestor_in(arm.block, read).is_some())
        {
            let inside = self.fate_after(&arm.accesses, read);
            if inside != Fate::Untouched {
                return inside;
            }
            if let Some(branch) = scf::If::of(m, access.op) {
                self.conditions
                    .push((branch.condition(m), arm.block == branch.then_block(m)));
                self.arms.push((access.op, arm.terminator));
            } else if let Some(repeated) =
                Loop::of(m, access.op).filter(|_| access.owner != self.reader)
            {
                let next_trip = self.entering(repeated, repeated.yielded(m));
                if next_trip.fate(&arm.accesses) != Fate::Overwritten {
                    return Fate::Read;
                }
                self.conditions.clear();
                self.arms.clear();
            }
        }
        self.fate(&accesses[position + 1..])
    }

    fn fate(&self, accesses: &[Access]) -> Fate {
        let mut fates = accesses.iter().map(|access| self.fate_in(access));
        fates
            .find(|&fate| fate != Fate::Untouched)
            .unwrap_or(Fate::Untouched)
    }

    fn fate_in(&self, access: &Access) -> Fate {
        let m = self.m;
        let overwrites = match access.direct() {
            Some(TmemOp::Load(_)) => false,
            Some(TmemOp::Store(store)) => self.value(store.pred(m), 0) == Some(true),
            Some(TmemOp::Mma(mma)) => {
                self.value(mma.use_d(m), 0) == Some(false)
                    && self.value(mma.pred(m), 0) == Some(true)
            }
            None => {
                // An accumulator was hoisted over an inner loop only if that is never the first to have no trips.
                let inner = match Loop::of(m, access.op) {
                    Some(repeated) => self.entering(repeated, repeated.inits(m)),
                    None => self.clone(),
                };
                let fates: Vec<Fate> = access
                    .arms()
                    .iter()
                    .map(|arm| inner.fate(&arm.accesses))
                    .collect();
                if fates.contains(&Fate::Untouched) && !fates.contains(&Fate::Read) {
                    return Fate::Untouched;
                }
                !fates.contains(&Fate::Read)
            }
        };
        if overwrites {
            Fate::Overwritten
        } else {
            Fate::Read
        }
    }

    /// What is known at the start of a trip of `repeated` that is given `values`.
    fn entering(&self, repeated: Loop, values: &[Value]) -> Self {
        let pairs = repeated.carried(self.m).iter().zip(values);
        let flags = pairs.filter_map(|(&carried, &value)| Some((carried, self.value(value, 0)?)));
        Self {
            conditions: flags.collect(),
            arms: Vec::new(),
            ..*self
        }
    }

    /// What `flag` is, if that is known.
    fn value(&self, flag: Value, depth: usize) -> Option<bool> {
        let m = self.m;
        if depth > FLAG_DEPTH || !m.ty(flag).is_int(1) {
            return None;
        }
        let stated = self.conditions.iter().find(|(known, _)| *known == flag);
        if let Some(value) = stated
            .map(|&(_, value)| value)
            .or_else(|| constant_flag(m, flag))
        {
            return Some(value);
        }
        let (op, value) = (m.defining_op(flag)?, |flag| self.value(flag, depth + 1));
        if let Some(&(_, terminator)) = self.arms.iter().find(|(branch, _)| *branch == op) {
            let index = m.results(op).position(|result| result == flag)?;
            return value(m.forwarded(terminator)[index]);
        }
        match arith::AnyOp::of(m, op)? {
            arith::AnyOp::Select(select) => match value(select.condition(m)) {
                Some(true) => value(select.true_value(m)),
                Some(false) => value(select.false_value(m)),
                None => value(select.true_value(m))
                    .filter(|&one| value(select.false_value(m)) == Some(one)),
            },
            arith::AnyOp::Cmpi(comparison) => {
                let mut stated = self.conditions.iter();
                stated.find_map(|&(known, value)| {
                    are_opposite(m, comparison, known).then_some(!value)
                })
            }
            arith::AnyOp::Xori(xor) => Some(value(xor.lhs(m))? != value(xor.rhs(m))?),
            arith::AnyOp::Andi(and) => [and.lhs(m), and.rhs(m)]
                .map(value)
                .contains(&Some(false))
                .then_some(false),
            _ => None,
        }
    }
}

/// Whether `other` holds just when `comparison` does not.
fn are_opposite(m: &Module, comparison: arith::Cmpi, other: Value) -> bool {
    // Every way that two integers can be ordered, with and without their signs.
    const SAMPLES: [(i128, i128); 5] = [(0, 0), (0, 1), (1, 0), (-1, 0), (0, -1)];
    arith::Cmpi::defining(m, other).is_some_and(|other| {
        let [ours, theirs] = [comparison, other].map(|op| op.predicate(m));
        m.operands(comparison.op()) == m.operands(other.op())
            && SAMPLES
                .iter()
                .all(|&(a, b)| ours.holds(a, b) != theirs.holds(a, b))
    })
}
