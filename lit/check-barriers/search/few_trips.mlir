// RUN: not aref-check %s | FileCheck %s

// The consumer waits more often than the producer arrives, but only for 1 to 3 trips of a loop over a product.
// CHECK: fault (deadlock)
// CHECK-NEXT: arguments: batch=1 height=1 width=1 rows=1 columns=1 taps=1 groups=1 program_id.x=0 num_programs.x=1

#sh = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!bar = !ttg.memdesc<1xi64, #sh, #ttg.shared_memory, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @k(%batch: i32, %height: i32, %width: i32, %rows: i32, %columns: i32, %taps: i32, %groups: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %least = arith.constant 4 : i32
    %tile = arith.constant 64 : i32
    %plane = arith.muli %height, %width : i32
    %size = arith.muli %plane, %batch : i32
    %c63 = arith.constant 63 : i32
    %padded = arith.addi %size, %c63 : i32
    %steps = arith.divsi %padded, %tile : i32
    %block = arith.constant 128 : i32
    %down = arith.ceildivsi %rows, %block : i32
    %across = arith.ceildivsi %columns, %block : i32
    %area = arith.muli %down, %across : i32
    %filters = arith.muli %taps, %groups : i32
    %tiles = arith.muli %area, %filters : i32
    %first = tt.get_program_id x : i32
    %stride = tt.get_num_programs x : i32
    %full = ttg.local_alloc : () -> !bar
    %empty = ttg.local_alloc : () -> !bar
    ttng.init_barrier %full, 1 : !bar
    ttng.init_barrier %empty, 1 : !bar
    nvws.warp_group
    partition0 num_warps(4) {
      %some = arith.cmpi sgt, %steps, %c0 : i32
      %raised = arith.maxsi %steps, %least : i32
      %waits = arith.select %some, %raised, %c0 : i32
      scf.for %t = %first to %tiles step %stride iter_args(%start = %c0) -> (i32) : i32 {
        %end = arith.addi %start, %waits : i32
        scf.for %i = %start to %end step %c1 : i32 {
          %p = arith.andi %i, %c1 : i32
          ttng.wait_barrier %full, %p : !bar
          ttng.arrive_barrier %empty, 1 : !bar
        }
        scf.yield %end : i32
      }
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      scf.for %t = %first to %tiles step %stride iter_args(%start = %c0) -> (i32) : i32 {
        %end = arith.addi %start, %steps : i32
        scf.for %i = %start to %end step %c1 : i32 {
          %q = arith.andi %i, %c1 : i32
          %p = arith.xori %q, %c1 : i32
          ttng.wait_barrier %empty, %p : !bar
          ttng.arrive_barrier %full, 1 : !bar
        }
        scf.yield %end : i32
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
