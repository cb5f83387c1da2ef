// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --split-input-file --verify-diagnostics \
// RUN:   --nvws-lower-warp-group

tt.func @no_warp_count() {
  // expected-error @below {{is in a module that does not say how many warps it has}}
  nvws.warp_group
  partition0 num_warps(4) {
    "test.work"() : () -> ()
    nvws.warp_group.return
  }
  tt.return
}

// -----

module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @nested() {
    // expected-note @below {{the outer one is here}}
    nvws.warp_group
    partition0 num_warps(4) {
      "test.work"() : () -> ()
      // expected-error @below {{is inside another, and warps can be specialised only once}}
      nvws.warp_group
      partition0 num_warps(1) {
        "test.work"() : () -> ()
        nvws.warp_group.return
      }
      nvws.warp_group.return
    }
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @three_warps() {
    // expected-error @below {{must be a power of 2}}
    nvws.warp_group
    partition0 num_warps(3) {
      "test.work"() : () -> ()
      nvws.warp_group.return
    }
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @no_terminator() {
    nvws.warp_group
    partition0 num_warps(1) {
      // expected-error @below {{'test.work' op ends partition0}}
      "test.work"() : () -> ()
    }
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @no_layout() {
    // expected-error @below {{a partition uses this tensor<4xi32>, which has no layout}}
    %tensor = "test.make"() : () -> tensor<4xi32>
    nvws.warp_group
    partition0 num_warps(1) {
      "test.use"(%tensor) : (tensor<4xi32>) -> ()
      nvws.warp_group.return
    }
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @results_without_default(%n: i32) -> i32 {
    // expected-warning @below {{is not lowered: it has results but no default partition}}
    %result = nvws.warp_group
    partition0 num_warps(1) {
      nvws.warp_group.yield %n : i32
    } -> (i32)
    tt.return %result : i32
  }
}
