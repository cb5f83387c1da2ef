// RUN: aref-opt %s --triton-version=3.4 --allow-unregistered-dialect --nvws-lower-aref --split-input-file --verify-diagnostics

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
tt.func @two_batch_axes(%ring: !ring) {
  // expected-error @below {{has 2 batch axes, and a ring has only one}}
  %a = nvws.aref.create %ring : !nvws.aref<[!ring], 2>
  tt.return
}

// -----

tt.func @registers(%ring: tensor<2x128xf32>) {
  // expected-error @below {{takes a tensor in registers}}
  %a = nvws.aref.create %ring : !nvws.aref<[tensor<2x128xf32>], 1>
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!channel = !nvws.aref<[!ring]>
#other = #ttg.swizzled_shared<{vec = 4, perPhase = 1, maxPhase = 1, order = [0]}>
tt.func @other_layout(%ring: !ring, %n: i32) {
  %a = nvws.aref.create %ring : !channel
  // expected-error @below {{view 0 does not match its buffer}}
  %x = nvws.aref.get.enter %a[%n, %n] : !channel -> !ttg.memdesc<128xf32, #other, #ttg.shared_memory>
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!channel = !nvws.aref<[!ring]>
tt.func @argument(%a: !channel, %n: i32) {
  // expected-error @below {{does not come straight from an 'nvws.aref.create'}}
  nvws.aref.get.exit %a[%n] : !channel
  tt.return
}

// -----

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!channel = !nvws.aref<[!ring]>
tt.func @escapes(%ring: !ring) {
  %a = nvws.aref.create %ring : !channel
  // expected-error @below {{'test.use' op takes an aref}}
  "test.use"(%a) : (!channel) -> ()
  tt.return
}
