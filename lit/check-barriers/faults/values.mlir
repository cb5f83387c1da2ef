// RUN: not aref-check --triton-version=3.9 %s | FileCheck %s

// Each kernel hangs if two values differ. They count as one input only if they are certainly equal.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#line = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!row = tensor<128xi32, #line>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (deadlock): @least_and_greatest{{:| }}
tt.func public @least_and_greatest(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %steps = tt.make_range {start = 0 : i32, end = 128 : i32} : !row
  %base = tt.splat %counts : !tt.ptr<i32> -> tensor<128x!tt.ptr<i32>, #line>
  %places = tt.addptr %base, %steps : tensor<128x!tt.ptr<i32>, #line>, !row
  %table = tt.load %places : tensor<128x!tt.ptr<i32>, #line>
  %least = "tt.reduce"(%table) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.minsi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %greatest = "tt.reduce"(%table) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.maxsi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %least, %greatest : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: ok (proved): @the_same_sum_twice{{:| }}
tt.func public @the_same_sum_twice(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %steps = tt.make_range {start = 0 : i32, end = 128 : i32} : !row
  %base = tt.splat %counts : !tt.ptr<i32> -> tensor<128x!tt.ptr<i32>, #line>
  %places = tt.addptr %base, %steps : tensor<128x!tt.ptr<i32>, #line>, !row
  %table = tt.load %places : tensor<128x!tt.ptr<i32>, #line>
  %one = "tt.reduce"(%table) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %other = "tt.reduce"(%table) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %other : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @sums_of_other_lengths{{:| }}
tt.func public @sums_of_other_lengths(%n: i32) {
  %c0 = arith.constant 0 : i32
  %long = tt.splat %n : i32 -> !row
  %short = tt.splat %n : i32 -> tensor<64xi32, #line>
  %one = "tt.reduce"(%long) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %other = "tt.reduce"(%short) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (tensor<64xi32, #line>) -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %other : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @loads_of_other_widths{{:| }}
tt.func public @loads_of_other_widths(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %word = tt.load %counts : !tt.ptr<i32>
  %bytes = tt.bitcast %counts : !tt.ptr<i32> -> !tt.ptr<i8>
  %byte = tt.load %bytes : !tt.ptr<i8>
  %one = arith.extsi %byte : i8 to i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %word : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @masked_scalar{{:| }}
tt.func public @masked_scalar(%flag: i1, %counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %one = tt.load %counts : !tt.ptr<i32>
  %other = tt.load %counts, %flag : !tt.ptr<i32>
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %other : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @atomic_between_loads{{:| }}
tt.func public @atomic_between_loads(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %one = tt.load %counts : !tt.ptr<i32>
  %old = tt.atomic_rmw add, relaxed, gpu, %counts, %c1 : (!tt.ptr<i32>, i32) -> i32
  %other = tt.load %counts : !tt.ptr<i32>
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %other : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @store_in_the_last_trip{{:| }}
tt.func public @store_in_the_last_trip(%n: i32, %counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %one = tt.load %counts : !tt.ptr<i32>
  scf.for %i = %c0 to %n step %c1 : i32 {
    %other = tt.load %counts : !tt.ptr<i32>
    %bar = ttg.local_alloc : () -> !bar
    ttng.init_barrier %bar, 1 : !bar
    %differ = arith.cmpi ne, %one, %other : i32
    ttng.wait_barrier %bar, %c0, %differ : !bar
    ttng.inval_barrier %bar : !bar
    tt.store %counts, %i : !tt.ptr<i32>
  }
  tt.return
}

// CHECK: ok (proved): @store_after_both_loads{{:| }}
tt.func public @store_after_both_loads(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %one = tt.load %counts : !tt.ptr<i32>
  %other = tt.load %counts : !tt.ptr<i32>
  tt.store %counts, %c0 : !tt.ptr<i32>
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %other : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @gathers_around_a_store{{:| }}
tt.func public @gathers_around_a_store(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %steps = tt.make_range {start = 0 : i32, end = 128 : i32} : !row
  %base = tt.splat %counts : !tt.ptr<i32> -> tensor<128x!tt.ptr<i32>, #line>
  %places = tt.addptr %base, %steps : tensor<128x!tt.ptr<i32>, #line>, !row
  %table = tt.load %places : tensor<128x!tt.ptr<i32>, #line>
  %cells = ttg.local_alloc %table : (!row) -> !ttg.memdesc<128xi32, #flat, #smem, mutable>
  %before = ttg.local_gather %cells[%steps] {axis = 0 : i32} : !ttg.memdesc<128xi32, #flat, #smem, mutable>, !row -> !row
  ttg.local_store %steps, %cells : !row -> !ttg.memdesc<128xi32, #flat, #smem, mutable>
  %after = ttg.local_gather %cells[%steps] {axis = 0 : i32} : !ttg.memdesc<128xi32, #flat, #smem, mutable>, !row -> !row
  %one = "tt.reduce"(%before) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %other = "tt.reduce"(%after) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %other : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @truncations_of_other_widths{{:| }}
tt.func public @truncations_of_other_widths(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %steps = tt.make_range {start = 0 : i32, end = 128 : i32} : !row
  %base = tt.splat %counts : !tt.ptr<i32> -> tensor<128x!tt.ptr<i32>, #line>
  %places = tt.addptr %base, %steps : tensor<128x!tt.ptr<i32>, #line>, !row
  %table = tt.load %places : tensor<128x!tt.ptr<i32>, #line>
  %bytes = arith.trunci %table : !row to tensor<128xi8, #line>
  %halves = arith.trunci %table : !row to tensor<128xi16, #line>
  %small = arith.extsi %bytes : tensor<128xi8, #line> to !row
  %large = arith.extsi %halves : tensor<128xi16, #line> to !row
  %one = "tt.reduce"(%small) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %other = "tt.reduce"(%large) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %other : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

tt.func private @store_then_load(%counts: !tt.ptr<i32>, %value: i32) -> i32 {
  tt.store %counts, %value : !tt.ptr<i32>
  %loaded = tt.load %counts : !tt.ptr<i32>
  tt.return %loaded : i32
}

// CHECK: fault (deadlock): @one_load_called_twice{{:| }}
tt.func public @one_load_called_twice(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %one = tt.call @store_then_load(%counts, %c0) : (!tt.ptr<i32>, i32) -> i32
  %other = tt.call @store_then_load(%counts, %c1) : (!tt.ptr<i32>, i32) -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %other : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// A generic address may lie in shared memory.
// CHECK: undecided: @generic_store_in_assembly{{:| }}
tt.func public @generic_store_in_assembly(%counts: !tt.ptr<i32>) {
  %done = tt.elementwise_inline_asm "st.u32 [$1], 0; mov.u32 $0, 0;" {constraints = "=r,l", packed_element = 1 : i32, pure = false} %counts : !tt.ptr<i32> -> i32
  tt.return
}

// CHECK: undecided: @thread_in_assembly{{:| }}
tt.func public @thread_in_assembly() {
  %c0 = arith.constant 0 : i32
  %thread = tt.elementwise_inline_asm "mov.u32 $0, %tid.x;" {constraints = "=r", packed_element = 1 : i32, pure = true} -> i32
  %same = arith.addi %thread, %c0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %thread, %same : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: ok (proved): @arithmetic_in_assembly{{:| }}
tt.func public @arithmetic_in_assembly(%n: i32) {
  %c0 = arith.constant 0 : i32
  %one = tt.elementwise_inline_asm "popc.b32 $0, $1;" {constraints = "=r,r", packed_element = 1 : i32, pure = true} %n : i32 -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %one, %one : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @assembly_stores_between{{:| }}
tt.func public @assembly_stores_between(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %first = tt.load %counts : !tt.ptr<i32>
  %address = tt.ptr_to_int %counts : !tt.ptr<i32> -> i64
  %0 = tt.elementwise_inline_asm "st.global.u32 [$1], 7; mov.u32 $0, 0;" {constraints = "=r,l", packed_element = 1 : i32, pure = false} %address : i64 -> i32
  %second = tt.load %counts : !tt.ptr<i32>
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %first, %second : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @store_through_shared_memory{{:| }}
tt.func public @store_through_shared_memory(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %first = tt.load %counts : !tt.ptr<i32>
  %address = tt.ptr_to_int %counts : !tt.ptr<i32> -> i64
  %sent = tt.splat %address : i64 -> tensor<1xi64, #line>
  %box = ttg.local_alloc %sent : (tensor<1xi64, #line>) -> !bar
  %received = ttg.local_load %box : !bar -> tensor<1xi64, #line>
  %places = tt.int_to_ptr %received : tensor<1xi64, #line> -> tensor<1x!tt.ptr<i32>, #line>
  %sevens = arith.constant dense<7> : tensor<1xi32, #line>
  tt.store %places, %sevens : tensor<1x!tt.ptr<i32>, #line>
  %second = tt.load %counts : !tt.ptr<i32>
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %first, %second : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @the_clock_twice{{:| }}
tt.func public @the_clock_twice() {
  %c0 = arith.constant 0 : i32
  %first = tt.elementwise_inline_asm "mov.u32 $0, %clock;" {constraints = "=r", packed_element = 1 : i32, pure = true} -> i32
  %second = tt.elementwise_inline_asm "mov.u32 $0, %clock;" {constraints = "=r", packed_element = 1 : i32, pure = true} -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %first, %second : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: ok (proved): @a_descriptor_twice{{:| }}
tt.func public @a_descriptor_twice(%desc: !tt.tensordesc<128xi32>) {
  %c0 = arith.constant 0 : i32
  %first_tile = tt.descriptor_load %desc[%c0] : !tt.tensordesc<128xi32> -> !row
  %first = "tt.reduce"(%first_tile) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %second_tile = tt.descriptor_load %desc[%c0] : !tt.tensordesc<128xi32> -> !row
  %second = "tt.reduce"(%second_tile) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %first, %second : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}

// CHECK: fault (deadlock): @a_descriptor_around_a_store{{:| }}
tt.func public @a_descriptor_around_a_store(%desc: !tt.tensordesc<128xi32>) {
  %c0 = arith.constant 0 : i32
  %first_tile = tt.descriptor_load %desc[%c0] : !tt.tensordesc<128xi32> -> !row
  %first = "tt.reduce"(%first_tile) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %sevens = arith.constant dense<7> : !row
  tt.descriptor_store %desc[%c0], %sevens : !tt.tensordesc<128xi32>, !row
  %second_tile = tt.descriptor_load %desc[%c0] : !tt.tensordesc<128xi32> -> !row
  %second = "tt.reduce"(%second_tile) <{axis = 0 : i32}> ({
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    tt.reduce.return %z : i32
  }) : (!row) -> i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %differ = arith.cmpi ne, %first, %second : i32
  ttng.wait_barrier %bar, %c0, %differ : !bar
  tt.return
}
}
