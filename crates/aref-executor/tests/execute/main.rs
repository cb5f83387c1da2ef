//! Small kernels whose results are known. Those that Triton compiled are run by the tests of `aref-run`.

mod arefs;
mod arithmetic;
mod arrays;
mod asynchrony;
mod control;
mod global;
mod grid;
mod harness;
mod local;
mod products;
mod tensors;
