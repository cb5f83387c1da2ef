// 3.4 to 3.8
module {
  tt.func @pointers(%arg0: !tt.ptr<f32>, %arg1: tensor<8x!tt.ptr<f32>>, %arg2: tensor<8xi1>, %arg3: tensor<8xf32>, %arg4: tensor<8xi32>, %arg5: i32) {
    %0 = tt.addptr %arg1, %arg4 : tensor<8x!tt.ptr<f32>>, tensor<8xi32>
    %1 = tt.load %0 : tensor<8x!tt.ptr<f32>>
    %2 = tt.load %0, %arg2, %arg3 cacheModifier = ca evictionPolicy = evict_last {isVolatile = true} : tensor<8x!tt.ptr<f32>>
    tt.store %0, %arg3, %arg2 cacheModifier = wb : tensor<8x!tt.ptr<f32>>
    %3 = tt.atomic_rmw fadd, relaxed, gpu, %arg1, %arg3, %arg2 : (tensor<8x!tt.ptr<f32>>, tensor<8xf32>, tensor<8xi1>) -> tensor<8xf32>
    %4 = tt.atomic_cas acq_rel, cta, %arg1, %arg3, %arg3 : (tensor<8x!tt.ptr<f32>>, tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
    %5 = tt.ptr_to_int %arg0 : !tt.ptr<f32> -> i64
    %6 = tt.int_to_ptr %5 : i64 -> !tt.ptr<f32, 4>
    tt.return
  }
}

// -----
// 3.9 to 3.9
module {
  tt.func @pointers(%arg0: !tt.ptr<f32>, %arg1: tensor<8x!tt.ptr<f32>>, %arg2: tensor<8xi1>, %arg3: tensor<8xf32>, %arg4: tensor<8xi32>, %arg5: i32) {
    %0 = tt.addptr %arg1, %arg4 : tensor<8x!tt.ptr<f32>>, tensor<8xi32>
    %1 = tt.load %0 : tensor<8x!tt.ptr<f32>>
    %2 = tt.load %0, %arg2, %arg3 {cachePolicy = #tt.cache_policy<cache_modifier = ca, eviction_policy = evict_last>, isVolatile = true} : tensor<8x!tt.ptr<f32>>
    tt.store %0, %arg3, %arg2 {cachePolicy = #ttng.cache_policy<l1 = evict_first>} : tensor<8x!tt.ptr<f32>>
    %3 = tt.atomic_rmw fadd, relaxed, gpu, %arg1, %arg3, %arg2 : (tensor<8x!tt.ptr<f32>>, tensor<8xf32>, tensor<8xi1>) -> tensor<8xf32>
    %4 = tt.atomic_cas acq_rel, cta, %arg1, %arg3, %arg3 : (tensor<8x!tt.ptr<f32>>, tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
    %5 = tt.ptr_to_int %arg0 : !tt.ptr<f32> -> i64
    %6 = tt.int_to_ptr %5 : i64 -> !tt.ptr<f32, "constant">
    tt.return
  }
}

// -----
// 3.9 to 3.9
module {
  tt.func @ordered(%arg0: !tt.ptr<i32>, %arg1: i32, %arg2: i1, %arg3: i64) {
    %0 = tt.atomic_load acquire, gpu, %arg0, %arg2 : (!tt.ptr<i32>, i1) -> i32
    tt.atomic_store release, sys, %arg0, %arg1, %arg2 : !tt.ptr<i32>
    %1 = tt.atomic_poll acquire, gpu, %arg0, %arg1 timeout %arg3 : !tt.ptr<i32>, i32 -> i1
    %2 = tt.atomic_poll relaxed, cta, %arg0, %arg1 : !tt.ptr<i32>, i32 -> i1
    tt.grid_dependency_wait
    tt.grid_dependency_launch_dependents
    tt.return
  }
}

// -----
// 3.4 to 3.7
module {
  tt.func @block_pointers(%arg0: !tt.ptr<f32>, %arg1: i64, %arg2: i32) {
    %0 = tt.make_tensor_ptr %arg0, [%arg1], [%arg1], [%arg2] {order = array<i32: 0>} : <tensor<8xf32>>
    %1 = tt.advance %0, [%arg2] : <tensor<8xf32>>
    %2 = tt.load %1 {boundaryCheck = array<i32: 0>, padding = 1 : i32} : !tt.ptr<tensor<8xf32>>
    tt.store %1, %2 {boundaryCheck = array<i32: 0>} : !tt.ptr<tensor<8xf32>>
    tt.return
  }
}

// -----
// 3.4 to 3.4
module {
  tt.func @descriptors(%arg0: !tt.ptr<f32>, %arg1: i64, %arg2: i32, %arg3: !tt.tensordesc<tensor<1x8xf32>>, %arg4: tensor<8xi32>) {
    %0 = tt.make_tensor_descriptor %arg0, [%arg2, %arg2], [%arg1, %arg1] : <f32>, <tensor<8x8xf32>>
    %1 = tt.descriptor_load %0[%arg2, %arg2] : !tt.tensordesc<tensor<8x8xf32>> -> tensor<8x8xf32>
    tt.descriptor_store %0[%arg2, %arg2], %1 : !tt.tensordesc<tensor<8x8xf32>>, tensor<8x8xf32>
    tt.descriptor_reduce add, %0[%arg2, %arg2], %1 : !tt.tensordesc<tensor<8x8xf32>>, tensor<8x8xf32>
    %2 = tt.descriptor_gather %arg3[%arg4, %arg2] : (!tt.tensordesc<tensor<1x8xf32>>, tensor<8xi32>, i32) -> tensor<8x8xf32>
    tt.descriptor_scatter %arg3[%arg4, %arg2], %2 : !tt.tensordesc<tensor<1x8xf32>>, tensor<8xi32>, i32, tensor<8x8xf32>
    tt.return
  }
}

// -----
// 3.5 to 3.7
module {
  tt.func @descriptors(%arg0: !tt.ptr<f32>, %arg1: i64, %arg2: i32, %arg3: !tt.tensordesc<tensor<1x8xf32>>, %arg4: tensor<8xi32>) {
    %0 = tt.make_tensor_descriptor %arg0, [%arg2, %arg2], [%arg1, %arg1] : <f32>, <tensor<8x8xf32>>
    %1 = tt.make_tensor_descriptor %arg0, [%arg2, %arg2], [%arg1, %arg1] {padding = 2 : i32} : <f32>, <tensor<8x8xf32>>
    %2 = tt.descriptor_load %0[%arg2, %arg2] : !tt.tensordesc<tensor<8x8xf32>> -> tensor<8x8xf32>
    tt.descriptor_store %0[%arg2, %arg2], %2 : !tt.tensordesc<tensor<8x8xf32>>, tensor<8x8xf32>
    tt.descriptor_reduce add, %0[%arg2, %arg2], %2 : !tt.tensordesc<tensor<8x8xf32>>, tensor<8x8xf32>
    %3 = tt.descriptor_gather %arg3[%arg4, %arg2] : (!tt.tensordesc<tensor<1x8xf32>>, tensor<8xi32>, i32) -> tensor<8x8xf32>
    tt.descriptor_scatter %arg3[%arg4, %arg2], %3 : !tt.tensordesc<tensor<1x8xf32>>, tensor<8xi32>, i32, tensor<8x8xf32>
    tt.return
  }
}

// -----
// 3.8 to 3.9
module {
  tt.func @descriptors(%arg0: !tt.ptr<f32>, %arg1: i64, %arg2: i32, %arg3: !tt.tensordesc<1x8xf32>, %arg4: tensor<8xi32>) {
    %0 = tt.make_tensor_descriptor %arg0, [%arg2, %arg2], [%arg1, %arg1] : <f32>, <8x8xf32>
    %1 = tt.make_tensor_descriptor %arg0, [%arg2, %arg2], [%arg1, %arg1] {padding = 2 : i32} : <f32>, <8x8xf32>
    %2 = tt.descriptor_load %0[%arg2, %arg2] : !tt.tensordesc<8x8xf32> -> tensor<8x8xf32>
    tt.descriptor_store %0[%arg2, %arg2], %2 : !tt.tensordesc<8x8xf32>, tensor<8x8xf32>
    tt.descriptor_reduce add, %0[%arg2, %arg2], %2 : !tt.tensordesc<8x8xf32>, tensor<8x8xf32>
    %3 = tt.descriptor_gather %arg3[%arg4, %arg2] : (!tt.tensordesc<1x8xf32>, tensor<8xi32>, i32) -> tensor<8x8xf32>
    tt.descriptor_scatter %arg3[%arg4, %arg2], %3 : !tt.tensordesc<1x8xf32>, tensor<8xi32>, i32, tensor<8x8xf32>
    tt.return
  }
}

// -----
// 3.4 to 3.4
module {
  tt.func @shapes(%arg0: f32, %arg1: tensor<8xf32>, %arg2: tensor<1xf32>) {
    %0 = tt.make_range {end = 8 : i32, start = 0 : i32} : tensor<8xi32>
    %1 = tt.splat %arg0 : f32 -> tensor<8xf32>
    %2 = tt.expand_dims %arg1 {axis = 0 : i32} : tensor<8xf32> -> tensor<1x8xf32>
    %3 = tt.broadcast %2 : tensor<1x8xf32> -> tensor<2x8xf32>
    %4 = tt.trans %3 {order = array<i32: 1, 0>} : tensor<2x8xf32> -> tensor<8x2xf32>
    %5 = tt.reshape %4 allow_reorder efficient_layout : tensor<8x2xf32> -> tensor<16xf32>
    %outLHS, %outRHS = tt.split %4 : tensor<8x2xf32> -> tensor<8xf32>
    %6 = tt.join %outRHS, %outLHS : tensor<8xf32> -> tensor<8x2xf32>
    %7 = tt.cat %arg1, %1 : tensor<8xf32> -> tensor<16xf32>
    %8 = tt.gather %7[%0] {axis = 0 : i32} : (tensor<16xf32>, tensor<8xi32>) -> tensor<8xf32>
    tt.return
  }
}

// -----
// 3.5 to 3.9
module {
  tt.func @shapes(%arg0: f32, %arg1: tensor<8xf32>, %arg2: tensor<1xf32>) {
    %0 = tt.make_range {end = 8 : i32, start = 0 : i32} : tensor<8xi32>
    %1 = tt.splat %arg0 : f32 -> tensor<8xf32>
    %2 = tt.expand_dims %arg1 {axis = 0 : i32} : tensor<8xf32> -> tensor<1x8xf32>
    %3 = tt.broadcast %2 : tensor<1x8xf32> -> tensor<2x8xf32>
    %4 = tt.trans %3 {order = array<i32: 1, 0>} : tensor<2x8xf32> -> tensor<8x2xf32>
    %5 = tt.reshape %4 allow_reorder efficient_layout : tensor<8x2xf32> -> tensor<16xf32>
    %outLHS, %outRHS = tt.split %4 : tensor<8x2xf32> -> tensor<8xf32>
    %6 = tt.join %outRHS, %outLHS : tensor<8xf32> -> tensor<8x2xf32>
    %7 = tt.cat %arg1, %1 : tensor<8xf32> -> tensor<16xf32>
    %8 = tt.gather %7[%0] {axis = 0 : i32} : (tensor<16xf32>, tensor<8xi32>) -> tensor<8xf32>
    %9 = tt.unsplat %arg2 : tensor<1xf32>
    tt.return
  }
}

// -----
// 3.4 to 3.8
module {
  tt.func @arithmetic(%arg0: f32, %arg1: i32, %arg2: tensor<8xi32>, %arg3: tensor<8xi1>, %arg4: tensor<32x32xf32>, %arg5: tensor<32x32xf8E5M2>, %arg6: tensor<32x1xi8>) {
    %0 = tt.get_program_id y : i32
    %1 = tt.get_num_programs z : i32
    %2 = tt.bitcast %arg0 : f32 -> i32
    %3 = tt.fp_to_fp %arg0, rounding = rtz : f32 -> f16
    %4 = tt.clampf %arg0, %arg0, %arg0, propagateNan = all : f32
    %5 = tt.precise_sqrt %arg0 : f32
    %6 = tt.precise_divf %arg0, %arg0 : f32
    %7 = tt.mulhiui %arg1, %arg1 : i32
    %8 = tt.dot %arg4, %arg4, %arg4, inputPrecision = tf32 : tensor<32x32xf32> * tensor<32x32xf32> -> tensor<32x32xf32>
    %9 = tt.dot_scaled %arg5, %arg5 scale %arg6, %arg4 lhs = e5m2 rhs = e5m2 {fastMath = false} : tensor<32x32xf8E5M2> * tensor<32x32xf8E5M2>, tensor<32x1xi8> -> tensor<32x32xf32>
    %10 = tt.histogram %arg2, %arg3 : tensor<8xi32> -> tensor<4xi32>
    %11 = tt.elementwise_inline_asm "mov.b32 $0, $1;" {constraints = "=r,r", packed_element = 1 : i32, pure = true} %arg2 : tensor<8xi32> -> tensor<8xi32>
    %12 = tt.extern_elementwise %arg0 {libname = "", libpath = "", pure = true, symbol = "__nv_erff"} : (f32) -> f32
    tt.print "x: " {hex = false, isSigned = array<i32: 0>} : %arg0 : f32
    tt.assert %arg3, "in range" : tensor<8xi1>
    tt.return
  }
}

// -----
// 3.9 to 3.9
module {
  tt.func @arithmetic(%arg0: f32, %arg1: i32, %arg2: tensor<8xi32>, %arg3: tensor<8xi1>, %arg4: tensor<32x32xf32>, %arg5: tensor<32x32xf8E5M2>, %arg6: tensor<32x1xi8>) {
    %0 = tt.get_program_id y : i32
    %1 = tt.get_num_programs z : i32
    %2 = tt.bitcast %arg0 : f32 -> i32
    %3 = tt.fp_to_fp %arg0, rounding = rtz : f32 -> f16
    %4 = tt.clampf %arg0, %arg0, %arg0, propagateNan = all : f32
    %5 = tt.precise_sqrt %arg0 : f32
    %6 = tt.precise_divf %arg0, %arg0 : f32
    %7 = tt.mulhiui %arg1, %arg1 : i32
    %8 = tt.dot %arg4, %arg4, %arg4, inputPrecision = tf32 : tensor<32x32xf32> * tensor<32x32xf32> -> tensor<32x32xf32>
    %9 = tt.dot_scaled %arg5, %arg5 scale %arg6, %arg4 lhs = e5m2 rhs = e5m2 {fastMath = false} : tensor<32x32xf8E5M2> * tensor<32x32xf8E5M2>, tensor<32x1xi8> -> tensor<32x32xf32>
    %10 = tt.histogram %arg2, %arg3 : tensor<8xi32> -> tensor<4xi32>
    %11 = tt.elementwise_inline_asm "mov.b32 $0, $1;" {constraints = "=r,r", packed_element = 1 : i32, pure = true} %arg2 : tensor<8xi32> -> tensor<8xi32>
    %12 = tt.extern_elementwise %arg0 {libname = "", libpath = "", pure = true, symbol = "__nv_erff"} : (f32) -> f32
    tt.print "x: " {hex = false, isSigned = array<i32: 0>} : %arg0 : f32
    tt.assert %arg3, "in range" : tensor<8xi1>
    %13 = tt.approx_divf %arg0, %arg0 : f32
    tt.return
  }
}

// -----
// 3.4 to 3.4
module {
  tt.func @regions(%arg0: tensor<8xf32>) {
    %0 = "tt.reduce"(%arg0) <{axis = 0 : i32}> ({
    ^bb0(%arg1: f32, %arg2: f32):
      tt.reduce.return %arg1 : f32
    }) : (tensor<8xf32>) -> f32
    %1 = "tt.scan"(%arg0) <{axis = 0 : i32, reverse = true}> ({
    ^bb0(%arg1: f32, %arg2: f32):
      tt.scan.return %arg2 : f32
    }) : (tensor<8xf32>) -> tensor<8xf32>
    tt.return
  }
}

// -----
// 3.5 to 3.9
module {
  tt.func @regions(%arg0: tensor<8xf32>) {
    %0 = "tt.reduce"(%arg0) <{axis = 0 : i32}> ({
    ^bb0(%arg1: f32, %arg2: f32):
      tt.reduce.return %arg1 : f32
    }) : (tensor<8xf32>) -> f32
    %1 = "tt.scan"(%arg0) <{axis = 0 : i32, reverse = true}> ({
    ^bb0(%arg1: f32, %arg2: f32):
      tt.scan.return %arg2 : f32
    }) : (tensor<8xf32>) -> tensor<8xf32>
    %2 = "tt.map_elementwise"(%arg0) <{pack = 1 : i32}> ({
    ^bb0(%arg1: f32):
      tt.map_elementwise.return %arg1 : f32
    }) : (tensor<8xf32>) -> tensor<8xf32>
    tt.return
  }
}

// -----
// 3.4 to 3.9
module {
  tt.func @calls(%arg0: i32 {tt.divisibility = 16 : i32}) {
    %0:2 = tt.call @elsewhere(%arg0) : (i32) -> (i32, f32)
    tt.return
  }
  tt.func private @elsewhere(i32 {tt.constancy = 1 : i32}) -> (i32 {tt.contiguity = 1 : i32}, f32) attributes {noinline = true}
}
