//! Barriers, async copies and partitions.

use aref_executor::Schedule;

use crate::harness::{Kernel, computing, kernel};

const NEVER_WRITTEN: &str = "never-written memory reaches a store";

/// It has `%buffer`, `%bar` for one arrival, and `%d`, which describes blocks of 4 in an array that counts from 1.
fn with_buffer(body: &str) -> Kernel {
    let setup = "%buffer = ttg.local_alloc : () -> !buffer
                 %bar = ttg.local_alloc : () -> !bar
                 ttng.init_barrier %bar, 1 : !bar\n";
    computing("4xi32", &[setup, body].concat()).descriptor("d", "4xi32", &[6], 1..)
}

fn tma_load(bytes: u32, wait: &str) -> Kernel {
    with_buffer(&format!(
        "ttng.barrier_expect %bar, {bytes}, %true : !bar
         ttng.async_tma_copy_global_to_local %d[%c4] %buffer, %bar, %true : !d, !bar -> !buffer
         {wait}
         %result = ttg.local_load %buffer : !buffer -> !v"
    ))
}

#[test]
fn a_tma_load_lands_when_its_barrier_is_waited_for() {
    tma_load(16, "ttng.wait_barrier %bar, %c0 : !bar").gives(&[5, 6, 0, 0]);
    tma_load(16, "").faults(NEVER_WRITTEN, "descriptor_store");
    tma_load(16, "")
        .schedule(Schedule::Eager)
        .gives_here(&[5, 6, 0, 0]);
    tma_load(16, "ttng.wait_barrier %bar, %c1 : !bar").faults(NEVER_WRITTEN, "descriptor_store");
    tma_load(16, "ttng.wait_barrier %bar, %c0, %false : !bar")
        .faults(NEVER_WRITTEN, "descriptor_store");
}

#[test]
fn random_schedules_differ_by_seed_alone() {
    let padding = "scf.for %i = %c0 to %c4 step %c1 : i32 {\n%a = arith.addi %i, %i : i32\n%b = arith.addi %a, %a : i32\n}\n";
    let outcomes = || {
        let lands = |seed| {
            tma_load(16, &padding.repeat(2))
                .schedule(Schedule::Random { seed })
                .try_run(&())
                .is_ok()
        };
        Vec::from_iter((0..20).map(lands))
    };
    assert!(outcomes().contains(&true) && outcomes().contains(&false));
    assert_eq!(outcomes(), outcomes());
}

#[test]
fn barriers_are_held_to_their_counts() {
    let wait = "ttng.wait_barrier %bar, %c0 : !bar";
    tma_load(32, wait).faults(
        "deadlock: the program waits for ever for phase 0 of a barrier, which lacks 16 bytes",
        "wait_barrier",
    );
    tma_load(8, wait).faults(
        "more bytes than the barrier's phase expects",
        "async_tma_copy",
    );
    tma_load(16, "ttng.arrive_barrier %bar, 1 : !bar").faults("more arrivals", "arrive_barrier");
    tma_load(16, &format!("ttng.inval_barrier %bar : !bar\n{wait}"))
        .faults("not initialised", "wait_barrier");
}

#[test]
fn a_tma_store_reads_its_buffer_until_it_is_waited_for() {
    let store = |op: &str, wait: &str| {
        let body = format!(
            "%buffer = ttg.local_alloc %iota : (!v) -> !buffer
             {op} %d[%c0] %buffer : !d, !buffer
             {wait}
             %nines = arith.constant dense<9> : !v
             ttg.local_store %nines, %buffer : !v -> !buffer"
        );
        kernel(1, &body).descriptor("d", "4xi32", &[3], 1..)
    };
    let (copy, wait) = (
        "ttng.async_tma_copy_local_to_global",
        "ttng.async_tma_store_wait {pendings = 0 : i32}",
    );
    store(copy, wait).gives(&[0, 1, 2]);
    store("ttng.async_tma_reduce add,", wait).gives(&[1, 3, 5]);
    store(copy, &wait.replace('0', "1")).gives_here(&[9, 9, 9]);
}

#[test]
fn cp_async_lands_by_groups_or_by_a_barrier() {
    let copy = |wait: &str| {
        let body = format!(
            "%base = tt.splat %x : !tt.ptr<i32> -> tensor<4x!tt.ptr<i32>>
             %at = tt.addptr %base, %iota : tensor<4x!tt.ptr<i32>>, !v
             %mask = arith.constant dense<[true, true, true, false]> : tensor<4xi1>
             %copy = ttg.async_copy_global_to_local %at, %buffer mask %mask : tensor<4x!tt.ptr<i32>> -> !buffer
             {wait}
             %result = ttg.local_load %buffer : !buffer -> !v"
        );
        with_buffer(&body).pointer("x", "i32", &[7, 8, 9])
    };
    let two_groups = "%own = ttg.async_commit_group\n%empty = ttg.async_commit_group\n";
    copy(&format!(
        "{two_groups}%done = ttg.async_wait {{num = 1 : i32}}"
    ))
    .gives(&[7, 8, 9, 0]);
    copy(&format!(
        "{two_groups}%done = ttg.async_wait {{num = 2 : i32}}"
    ))
    .faults(NEVER_WRITTEN, "descriptor_store");
    copy("%uncommitted = ttg.async_wait {num = 0 : i32}").faults(NEVER_WRITTEN, "descriptor_store");
    copy(
        "ttng.async_copy_mbarrier_arrive %bar : !bar
         ttng.arrive_barrier %bar, 1 : !bar
         ttng.wait_barrier %bar, %c0 : !bar",
    )
    .gives(&[7, 8, 9, 0]);
    copy(
        "ttng.init_barrier %bar, 128 : !bar
         ttng.async_copy_mbarrier_arrive %bar {noIncrement} : !bar
         ttng.wait_barrier %bar, %c0 : !bar",
    )
    .gives(&[7, 8, 9, 0]);
}

fn mailbox(signal: &str) -> Kernel {
    with_buffer(&format!(
        "%result = ttg.warp_specialize(%buffer, %bar)
         default {{
           ttng.wait_barrier %bar, %c0 : !bar
           %seen = ttg.local_load %buffer : !buffer -> !v
           ttg.warp_yield %seen : !v
         }}
         partition0(%slot: !buffer, %full: !bar) num_warps(4) {{
           %sevens = arith.constant dense<7> : !v
           ttg.local_store %sevens, %slot : !v -> !buffer
           {signal}
           ttg.warp_return
         }} : (!buffer, !bar) -> !v"
    ))
}

#[test]
fn partitions_block_on_barriers() {
    mailbox("ttng.arrive_barrier %full, 1 : !bar").gives(&[7; 4]);
    let lacks = "the default partition waits for ever for phase 0 of a barrier, which lacks 1 of 1 arrivals";
    mailbox("").faults(lacks, "wait_barrier %bar");
    let waits = "%even = arith.constant 0 : i32\nttng.wait_barrier %full, %even : !bar";
    mailbox(waits).faults("note: partition 0 waits for phase 0", "wait_barrier %bar");
}
