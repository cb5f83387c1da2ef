// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-assign-stage-phase --split-input-file --verify-diagnostics
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-aref --split-input-file --verify-diagnostics

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @exit_without_enter(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %nothing = ub.poison : !token
  // expected-error @below {{has no enter}}
  nvws.aref.get.exit %a, %nothing [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @token_of_another_aref() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %b_ring = ttg.local_alloc : () -> !ring
  %b = nvws.aref.create %b_ring : <[!ring]>
  // expected-note @below {{the token comes from this enter}}
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  // expected-error @below {{takes a token from another aref}}
  nvws.aref.put.exit %b, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @token_of_the_other_side() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  // expected-note @below {{the token comes from this enter}}
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  // expected-error @below {{takes the token of a put}}
  nvws.aref.get.exit %a, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @enter_without_partition(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    // expected-error @below {{has no 'ttg.partition'}}
    %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  } {tt.warp_specialize, ttg.partition = array<i32: 0>}
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @loop_without_partition(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  // expected-error @below {{'scf.for' op has no 'ttg.partition'}}
  scf.for %i = %n to %n step %n : i32 {
    %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 0>} : <[!ring]> -> !slot, !token
  } {tt.warp_specialize}
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @loop_without_outputs(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  // expected-error @below {{does not name the partitions of each result}}
  %last = scf.for %i = %n to %n step %n iter_args(%carried = %n) -> (i32) : i32 {
    %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 0>} : <[!ring]> -> !slot, !token
    scf.yield %carried : i32
  } {tt.warp_specialize, ttg.partition = array<i32: 0>}
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @unknown_region() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  "test.region"() ({
    // expected-error @below {{stands in 'test.region', through which a stage cannot be carried}}
    %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
    "test.end"() : () -> ()
  }) : () -> ()
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @other_block() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  cf.br ^next
^next:
  // expected-error @below {{by a branch between blocks}}
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @enter_after_a_warp_group() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  // expected-note @below {{cannot pass their stages on}}
  nvws.warp_group
  partition0 num_warps(4) {
    %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
    nvws.warp_group.yield
  }
  // expected-error @below {{needs the stage that an earlier run of a warp group stopped at}}
  %y, %y_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @some_stages_by_hand(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  nvws.warp_group
  partition0 num_warps(4) {
    %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
    // expected-error @below {{names its stage and phase, but another put of this aref does not}}
    %y, %y_token = nvws.aref.put.enter %a[%n, %n] : <[!ring]> -> !slot, !token
    nvws.warp_group.yield
  }
  tt.return
}
