//! `aref-run`, on small kernels and on those that Triton compiled.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use aref::execute::{Array, DataType};

use crate::sandbox::{Run, Sandbox};

/// `y[id] = x[id] * factor`
const SCALE: &str = r#"
tt.func public @scale(%x: !tt.ptr<f32> loc("x"), %y: !tt.ptr<f32> loc("y"), %factor: f32 loc("factor")) {
  %id = tt.get_program_id x : i32
  %from = tt.addptr %x, %id : !tt.ptr<f32>, i32
  %to = tt.addptr %y, %id : !tt.ptr<f32>, i32
  %old = tt.load %from : !tt.ptr<f32> loc("scale.py":2:11)
  %new = arith.mulf %old, %factor : f32
  tt.store %to, %new : !tt.ptr<f32>
  tt.return
}"#;

impl Sandbox {
    /// A folder with [`SCALE`], its source, and the arrays `x.npy` and `y.npy`.
    fn with_arrays() -> Self {
        let sandbox = Self::new();
        sandbox.write("scale.ttir", SCALE);
        sandbox.write(
            "scale.py",
            "def scale(x, y, factor):\n    old = tl.load(x + id)\n",
        );
        sandbox.save("x.npy", &[1.0, 2.0, 3.0]);
        sandbox.save("y.npy", &[0.0; 3]);
        sandbox
    }

    fn save(&self, name: &str, values: &[f64]) {
        let (array, mut file) = (
            Array::from_values(DataType::F32, &[values.len()], values.to_vec()),
            Vec::new(),
        );
        array.unwrap().write_npy(&mut file).unwrap();
        self.write(name, file);
    }

    fn array(&self, name: &str) -> Vec<f64> {
        Array::read_npy(File::open(self.path(name)).unwrap())
            .unwrap()
            .to_values()
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(env!("CARGO_BIN_EXE_aref-run"), arguments))
    }
}

#[test]
fn each_array_is_written_under_its_own_name() {
    let sandbox = Sandbox::with_arrays();
    assert_eq!(
        sandbox
            .run("scale.ttir --grid=3 --output-dir=out/put x.npy y.npy -0.5")
            .success(),
        ""
    );
    assert_eq!(sandbox.array("out/put/x.npy"), [1.0, 2.0, 3.0]);
    assert_eq!(sandbox.array("out/put/y.npy"), [-0.5, -1.0, -1.5]);
    assert_eq!(sandbox.array("y.npy"), [0.0; 3]);
    assert_eq!(fs::read_dir(sandbox.path("out/put")).unwrap().count(), 2);
}

#[test]
fn a_file_that_is_named_twice_is_one_array() {
    let sandbox = Sandbox::with_arrays();
    sandbox
        .run("scale.ttir --grid=2 -o out ./x.npy x.npy@1 10")
        .success();
    assert_eq!(sandbox.array("out/x.npy"), [1.0, 10.0, 100.0]);
}

#[test]
fn programs_that_depend_on_each_other_give_the_result_of_running_in_order() {
    let sandbox = Sandbox::with_arrays();
    sandbox.save("chain.npy", &[1.0; 3001]);
    sandbox
        .run("scale.ttir --grid=3000 -j4 -o out chain.npy chain.npy@1 -1")
        .success();
    assert_eq!(
        sandbox.array("out/chain.npy"),
        Vec::from_iter((0..3001).map(|power| (-1f64).powi(power)))
    );
}

#[test]
fn arrays_can_be_made_up() {
    let sandbox = Sandbox::with_arrays();
    let input = |word: &str| {
        sandbox
            .run(&format!(
                "scale.ttir --grid=4 -o out {word} zeros:float32[4] 2"
            ))
            .success();
        let input = sandbox.array("out/arg0.npy");
        assert_eq!(
            sandbox.array("out/arg1.npy"),
            Vec::from_iter(input.iter().map(|value| 2.0 * value))
        );
        input
    };
    assert_eq!(input("random:f32[2,2]"), input("random:f32[4]:0"));
    assert_ne!(input("random:f32[4]"), input("random:f32[4]:1"));
}

#[test]
fn a_descriptor_may_see_a_part_of_an_array() {
    let sandbox = Sandbox::with_arrays();
    let kernel = "tt.func @k(%d: !tt.tensordesc<4xf32>, %out: !tt.tensordesc<4xf32>) {
                    %c0 = arith.constant 0 : i32
                    %tile = tt.descriptor_load %d[%c0] : !tt.tensordesc<4xf32> -> tensor<4xf32>
                    tt.descriptor_store %out[%c0], %tile : !tt.tensordesc<4xf32>, tensor<4xf32>
                    tt.return
                  }";
    sandbox.write("copy.ttir", kernel);
    sandbox
        .run("copy.ttir -o out x.npy@0[2:2]nan y.npy")
        .success();
    assert_eq!(
        format!("{:?}", sandbox.array("out/y.npy")),
        "[1.0, 3.0, NaN]"
    );
}

#[test]
fn a_kernel_may_find_an_array_by_its_address() {
    let sandbox = Sandbox::with_arrays();
    let kernel = r#"tt.func @k(%address: i64) {
                      %x = tt.int_to_ptr %address : i64 -> !tt.ptr<f32>
                      %value = tt.load %x : !tt.ptr<f32>
                      tt.print " x: " {hex = false, isSigned = array<i32: 0>} : %value : f32
                      tt.return
                    }"#;
    sandbox.write("find.ttir", kernel);
    let run = sandbox.run(&format!(
        "find.ttir --array y.npy --array x.npy {}",
        (2u64 << 40) + 4
    ));
    assert_eq!(run.success(), "pid (0, 0, 0) idx () x: 2.000000\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_print_that_cannot_be_written_fails_the_run() {
    let sandbox = Sandbox::new();
    let print = r#"tt.print "x" {hex = false, isSigned = array<i32: 1>} : %x : i32"#;
    sandbox.write(
        "k.ttir",
        format!("tt.func @k(%x: i32) {{\n{print}\ntt.return\n}}"),
    );
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_aref-run"), "k.ttir 1");
    let full = File::options().write(true).open("/dev/full").unwrap();
    Run::of(command.stdout(full)).assert_fails(2, "cannot write to standard output");
}

#[test]
fn a_fault_has_both_lines_and_writes_nothing() {
    let sandbox = Sandbox::with_arrays();
    let expected = r#"scale.ttir:6:10: error: access outside its array: reads element 3 of argument 0 (x), which has 3
  %old = tt.load %from : !tt.ptr<f32> loc("scale.py":2:11)
         ^
scale.py:2:11: note: compiled from here
    old = tl.load(x + id)
          ^
note: in program (3, 0, 0)
"#;
    sandbox
        .run("scale.ttir --grid=9 -o out x.npy y.npy 1")
        .assert_fails(1, expected);
    let mut from_elsewhere = sandbox.command(
        env!("CARGO_BIN_EXE_aref-run"),
        "../scale.ttir --grid=9 ../x.npy ../y.npy 1",
    );
    fs::create_dir(sandbox.path("elsewhere")).unwrap();
    Run::of(from_elsewhere.current_dir(sandbox.path("elsewhere")))
        .assert_fails(1, "old = tl.load(x + id)");
    sandbox
        .run("scale.ttir -o out --step-limit=3 x.npy y.npy 1")
        .assert_fails(1, "the step budget ran out");
    sandbox.write(
        "large.ttir",
        "tt.func @k() {\n%zeros = arith.constant dense<0> : tensor<524288xi32>\ntt.return\n}",
    );
    sandbox
        .run("large.ttir -o out --memory-limit=1")
        .assert_fails(1, "the memory budget ran out");
    let cluster = corpus("3.8/mm_tma_2cta.in.mlir");
    sandbox
        .run(&format!("{} -o out", cluster.display()))
        .assert_fails(3, "a cluster of 2 CTAs is not supported");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::with_arrays();
    sandbox.save("other/x.npy", &[0.0]);
    let cases = [
        (
            "x.npy y.npy",
            "the kernel takes (x: f32 array, y: f32 array, factor: f32)",
        ),
        (
            "x.npy 3 1",
            "argument 1 (y) must be an array of f32, not a number",
        ),
        (
            "x.npy zeros:f16[3] 1",
            "argument 1 (y) must be an array of f32, not of f16",
        ),
        (
            "x.npy@4 y.npy 1",
            "starts at element 4, past the end of its array",
        ),
        ("x.npy@a y.npy 1", "expected a window such as @64"),
        ("x.npy none.npy 1", "cannot read argument 1, 'none.npy'"),
        ("scale.py y.npy 1", "it is not a .npy file"),
        ("random:f32 y.npy 1", "expected a type and a shape"),
        ("random:f33[1] y.npy 1", "the element type f33 is none of"),
        (
            "x.npy y.npy 1 --grid=1,2,3,4",
            "expected up to three counts",
        ),
        ("x.npy y.npy 1 --grid=1,65536", "larger than CUDA's limit"),
        (
            "x.npy y.npy 1 --kernel=other",
            "there is no kernel called 'other'",
        ),
        (
            "x.npy y.npy 1 -o .",
            "it is an input, and inputs are never changed",
        ),
        ("x.npy y.npy 1 -o scale.py", "'scale.py' is not a folder"),
        ("x.npy other/x.npy 1 -o out", "two arrays have that name"),
    ];
    for (arguments, message) in cases {
        sandbox
            .run(&format!("scale.ttir {arguments}"))
            .assert_fails(2, message);
    }
    sandbox
        .run("scale.py")
        .assert_fails(2, "scale.py:1:1: error:");
    assert_eq!(sandbox.array("y.npy"), [0.0; 3]);
}

#[test]
fn two_files_or_two_dumps_are_compared() {
    let sandbox = Sandbox::with_arrays();
    let adds = SCALE.replace("mulf", "addf");
    sandbox.write("add.ttir", &adds);
    let compare = |inputs: &str| sandbox.run(&format!("{inputs} --grid=3 x.npy y.npy 3"));
    let report = "y.npy: largest difference 3.0 at [2] (9.0 against 6.0); 3 elements differ\n";
    assert_eq!(compare("scale.ttir --compare=add.ttir").success(), report);
    assert_eq!(
        compare("scale.ttir --compare=add.ttir --tolerance=3").success(),
        report
    );
    assert_eq!(
        compare("scale.ttir --compare=add.ttir --tolerance=2.5 -o out").status,
        1
    );
    assert!(!sandbox.path("out").exists());
    assert_eq!(
        compare("add.ttir --compare=add.ttir").success(),
        "largest difference 0: the arrays are equal\n"
    );

    let banner = |pass| {
        format!("// -----// IR Dump Before Pass ({pass}) ('builtin.module' operation) //----- //")
    };
    let dump = |pass, text: &str| {
        format!(
            "{}\nmodule {{{}\n}}\n",
            banner(pass),
            text.replace('\n', "\n  ")
        )
    };
    sandbox.write("dumps.log", dump("one", SCALE) + &dump("two", &adds));
    assert_eq!(
        compare("dumps.log --dump=one --compare=dumps.log --compare-dump=two").success(),
        report
    );
}

fn corpus(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests/corpus")
        .join(name)
}

/// Runs each file of the corpus under a schedule of its own. All must leave the same arrays, which are returned.
fn agreed_arrays(files: &[&str], arguments: &str) -> Vec<Vec<f64>> {
    let sandbox = Sandbox::new();
    let schedules = ["late", "random --seed=5", "eager"].iter().cycle();
    let run = |(file, schedule): (&&str, _)| {
        let flags = format!(
            "--triton-version={} --schedule={schedule} -o out",
            &file[..3]
        );
        sandbox
            .run(&format!("{} {flags} {arguments}", corpus(file).display()))
            .success();
        let arrays = arguments
            .split(' ')
            .filter(|word| word.contains(':'))
            .count();
        Vec::from_iter((0..arrays).map(|index| sandbox.array(&format!("out/arg{index}.npy"))))
    };
    let mut results: Vec<_> = files.iter().zip(schedules).map(run).collect();
    for (file, arrays) in files.iter().zip(&results) {
        assert!(*arrays == results[0], "{file} differs from {}", files[0]);
    }
    results.swap_remove(0)
}

fn assert_close(found: &[f64], expected: impl Fn(usize) -> f64) {
    for (index, found) in found.iter().enumerate() {
        let expected = expected(index);
        assert!(
            (found - expected).abs() <= 0.005 * (1.0 + expected.abs()),
            "element {index} is {found}, not {expected}"
        );
    }
}

#[test]
fn a_matmul_is_right_at_each_stage_and_in_each_release() {
    let files = [
        "3.9/mm_tma_s3.ttgir",
        "3.9/mm_tma_s3.in.mlir",
        "3.9/mm_tma_s3.pre.mlir",
        "3.9/mm_tma_clc.in.mlir",
        "3.9/mm_tma_clc.ttgir",
        "3.7/mm_tma_s2.wg.mlir",
        "3.4/mm_tma_s3.ttgir",
        "3.6/mm_tma_s3.in.mlir",
    ];
    let arrays = agreed_arrays(
        &files,
        "--grid=2 random:f16[130,264] random:f16[264,8] zeros:f16[130,8] 264",
    );
    assert_close(&arrays[2], |index| {
        (0..264)
            .map(|k| arrays[0][index / 8 * 264 + k] * arrays[1][k * 8 + index % 8])
            .sum()
    });
}

#[test]
fn causal_attention_is_right_at_each_stage() {
    let files = [
        "3.9/attn_causal.ttgir",
        "3.9/attn_causal.in.mlir",
        "3.9/attn_causal.pre.mlir",
    ];
    let inputs = "random:f16[256,64] ".repeat(3);
    let arrays = agreed_arrays(
        &files,
        &format!("--grid=2 {inputs}zeros:f16[256,64] zeros:f32[256] 256 0.25"),
    );
    let weights = |row: usize| {
        let score = |key: usize| {
            (0..64)
                .map(|k| arrays[0][row * 64 + k] * arrays[1][key * 64 + k])
                .sum::<f64>()
        };
        Vec::from_iter((0..=row).map(|key| (0.25 * score(key)).exp2()))
    };
    let weights = Vec::from_iter((0..256).map(weights));
    assert_close(&arrays[3], |index| {
        let weights = &weights[index / 64];
        let mixed = weights
            .iter()
            .enumerate()
            .map(|(key, weight)| weight * arrays[2][key * 64 + index % 64]);
        mixed.sum::<f64>() / weights.iter().sum::<f64>()
    });
}

#[test]
fn scales_are_found_in_their_chunks() {
    let sandbox = Sandbox::new();
    let factors = "random:f8E4M3FN[128,256] scales.npy random:f8E4M3FN[128,256] scales.npy";
    let scales = Vec::from_iter((0..1024).map(|index| 124.0 + f64::from(index * index % 7)));
    let (array, mut file) = (
        Array::from_values(DataType::U8, &[1, 1, 2, 2, 256], scales.clone()),
        Vec::new(),
    );
    array.unwrap().write_npy(&mut file).unwrap();
    sandbox.write("scales.npy", file);
    let scale = |row: usize, k: usize| {
        (scales[k / 128 * 512 + row % 32 * 16 + row / 32 * 4 + k / 32 % 4] - 127.0).exp2()
    };
    let [a, b] = [0, 2].map(|seed| {
        Array::random(DataType::F8E4M3FN, &[128, 256], seed)
            .unwrap()
            .to_values()
    });
    for file in [
        "3.5/mm_mxfp8.ttgir",
        "3.9/mm_mxfp8.in.mlir",
        "3.9/mm_mxfp8.ttgir",
    ] {
        sandbox
            .run(&format!(
                "{} -o out {factors} zeros:f16[128,8] 256",
                corpus(file).display()
            ))
            .success();
        assert_close(&sandbox.array("out/arg4.npy"), |index| {
            let (row, column) = (index / 8, index % 8);
            (0..256)
                .map(|k| a[row * 256 + k] * scale(row, k) * b[column * 256 + k] * scale(column, k))
                .sum()
        });
    }
}

#[test]
fn gluons_kernels_are_right() {
    let copied = agreed_arrays(
        &["3.9/gluon_copy.ttgir"; 3],
        "random:f16[640,64] zeros:f16[640,64] 5",
    );
    assert!(copied[0] == copied[1]);
    let arrays = agreed_arrays(
        &["3.5/gluon_wgmma.ttgir"; 3],
        "random:f16[4,256] random:f16[256,128] zeros:f16[4,128] 4",
    );
    assert_close(&arrays[2], |index| {
        (0..256)
            .map(|k| arrays[0][index / 128 * 256 + k] * arrays[1][k * 128 + index % 128])
            .sum()
    });
}
