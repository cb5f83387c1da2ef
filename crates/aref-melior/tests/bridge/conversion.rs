//! Modules cross both ways and lose nothing, or are refused with a reason.

use aref::{ParseOptions, Release, Session};
use aref_melior::{Error, from_mlir, to_mlir};
use melior::Context;

use crate::programs::{Flavour, program};
use crate::{everything, mlir_context, parse};

fn assert_survives(context: &Context, release: Release, text: &str) {
    let session = Session::new();
    let module = parse(&session, release, text);
    let back = from_mlir(&session, &to_mlir(context, &module).unwrap(), release).unwrap();
    assert_eq!(
        everything(&back),
        everything(&module),
        "Triton {release}:\n{text}"
    );
}

#[test]
fn random_triton_programs_survive_the_round_trip() {
    let context = mlir_context();
    for (seed, &release) in (0..60).zip(Release::ALL.iter().cycle()) {
        assert_survives(&context, release, &program(seed, Flavour::Triton));
    }
}

#[test]
fn ops_that_differ_from_those_of_mlir_22_survive_in_every_release() {
    let text = "tt.func @f(%x: i32, %c: i1) {
        %narrow = arith.trunci %x : i32 to i8
        gpu.barrier
        llvm.intr.assume %c : i1
        scf.for %i = %x to %x step %x : i32 {
        } {llvm.loop_annotation = #llvm.loop_annotation<licm = <disable = true>>}
        tt.return
    }";
    let bare = Context::new();
    bare.set_allow_unregistered_dialects(true);
    for context in [&mlir_context(), &bare] {
        Release::ALL
            .iter()
            .for_each(|&release| assert_survives(context, release, text));
    }
}

#[test]
fn an_attribute_that_mlir_would_drop_is_refused() {
    let text = "tt.func @f(%x: f32) {\n%y = arith.addf %x, %x upward : f32\ntt.return\n}";
    let error = to_mlir(
        &mlir_context(),
        &parse(&Session::new(), Release::V3_9, text),
    )
    .unwrap_err()
    .to_string();
    assert_eq!(
        error,
        "input.mlir:2:6: error: 'arith.addf' op has the attribute 'roundingmode', which MLIR 22 does not know"
    );
}

#[test]
fn a_context_that_refuses_unregistered_dialects_is_explained() {
    let module = parse(&Session::new(), Release::V3_9, "tt.func @f() { tt.return }");
    let Err(Error::Mlir(message)) = to_mlir(&Context::new(), &module) else {
        panic!("MLIR took the module")
    };
    assert!(
        message.contains("unregistered dialect")
            && message.contains("set_allow_unregistered_dialects"),
        "{message}"
    );
}

#[test]
fn ops_of_other_dialects_are_kept_only_if_asked() {
    let (context, session) = (mlir_context(), Session::new());
    let module =
        melior::ir::Module::parse(&context, "%0 = tensor.empty() : tensor<4xf32>").unwrap();
    let Err(Error::Aref(error)) = from_mlir(&session, &module, Release::V3_9) else {
        panic!("aref knows tensor")
    };
    assert!(error.message().contains("tensor"), "{error}");

    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    let back = to_mlir(&context, &from_mlir(&session, &module, options).unwrap()).unwrap();
    assert_eq!(
        back.as_operation().to_string(),
        module.as_operation().to_string()
    );
}
