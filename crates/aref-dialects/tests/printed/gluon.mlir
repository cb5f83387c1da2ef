// 3.5 to 3.5
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @auto_layout(%arg0: tensor<128xf32, #gluon.auto_encoding>) {
    %0 = gluon.set_auto_layout %arg0 : tensor<128xf32, #gluon.auto_encoding> -> tensor<128xf32, #blocked>
    tt.return
  }
}

// -----
// 3.6 to 3.9
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @auto_layout(%arg0: tensor<128xf32, #gluon.auto_encoding>) attributes {a = #gluon.coalesced_encoding} {
    %0 = gluon.set_auto_layout %arg0 : tensor<128xf32, #gluon.auto_encoding> -> tensor<128xf32, #blocked>
    tt.return
  }
}
