//! Launches: their arguments, and the order of their programs.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};

use aref_dialects::Release;
use aref_executor::{
    Array, DataType, FailureKind, Launch, Observer, Options, Window, compare, execute,
};

use crate::harness::{Kernel, kernel, parse};

/// `%id` is the program's, and `%own` points to its element of `%x`.
fn each(programs: u32, body: &str, values: &[i32]) -> Kernel {
    let setup = "%id = tt.get_program_id x : i32\n%own = tt.addptr %x, %id : !tt.ptr<i32>, i32\n";
    let mut kernel = kernel(programs, &[setup, body].concat()).pointer("x", "i32", values);
    kernel.options.threads = NonZeroUsize::new(4);
    kernel
}

#[test]
fn programs_that_touch_the_same_memory_run_in_order() {
    let chain = "%next = tt.addptr %own, %c1 : !tt.ptr<i32>, i32
                 %before = tt.load %own : !tt.ptr<i32>
                 %after = arith.addi %before, %c1 : i32
                 tt.store %next, %after : !tt.ptr<i32>";
    each(2000, chain, &[7; 2001]).gives_here(&Vec::from_iter(7..2008));
    each(2000, "tt.store %x, %id : !tt.ptr<i32>", &[0]).gives_here(&[1999]);
}

#[test]
fn the_first_program_that_fails_is_reported() {
    each(2000, "tt.store %own, %id : !tt.ptr<i32>", &[5; 1500])
        .faults("in program (1500, 0, 0)", "tt.store");
}

#[test]
fn each_program_of_three_axes_runs_once() {
    struct Progress(AtomicU64);
    impl Observer for Progress {
        fn progress(&self, started: u64, total: u64) {
            assert_eq!(total, 12);
            self.0.fetch_add(started, Ordering::Relaxed);
        }
    }
    let body = "%y = tt.get_program_id y : i32
                %z = tt.get_program_id z : i32
                %height = tt.get_num_programs y : i32
                %plane = arith.muli %z, %height : i32
                %row = arith.addi %plane, %y : i32
                %offset = arith.muli %row, %c2 : i32
                %at = tt.addptr %own, %offset : !tt.ptr<i32>, i32
                tt.store %at, %row : !tt.ptr<i32>";
    let (mut kernel, progress) = (each(1, body, &[0]), Progress(AtomicU64::new(0)));
    kernel.launch = Launch::new([2, 3, 2]);
    kernel
        .launch
        .push_array(Array::zeros(DataType::I32, &[12]).unwrap());
    assert_eq!(
        kernel.try_run(&progress).unwrap()[0],
        [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5].map(f64::from)
    );
    assert_eq!(progress.0.into_inner(), (1..=12).sum());
    each(0, body, &[3]).gives_here(&[3]);
}

#[test]
fn a_program_may_wait_for_a_later_one() {
    let arrive = "%old = tt.atomic_rmw add, acq_rel, gpu, %x, %c1 : (!tt.ptr<i32>, i32) -> i32\n";
    let spin = "scf.while : () -> () {
                  %seen = tt.load %x {isVolatile = true} : !tt.ptr<i32>
                  %early = arith.cmpi slt, %seen, %c4 : i32
                  scf.condition(%early)
                } do {
                  scf.yield
                }";
    each(4, &[arrive, spin].concat(), &[0]).gives_here(&[4]);
    let poll = "%all = tt.atomic_poll acquire, gpu, %x, %c4 : !tt.ptr<i32>, i32 -> i1";
    each(4, &[arrive, poll].concat(), &[0]).gives_here(&[4]);
    let mut too_few = each(3, &[arrive, poll].concat(), &[0]);
    too_few.options.step_limit = 10_000;
    too_few.faults("the step budget ran out", "atomic_poll");
}

#[test]
fn launch_control_hands_each_program_to_one_that_runs() {
    let body = "%response = ttg.local_alloc : () -> !response
                %bar = ttg.local_alloc : () -> !bar
                ttng.init_barrier %bar, 1 : !bar
                %end:2 = scf.while (%tile = %id, %phase = %c0) : (i32, i32) -> (i32, i32) {
                  %at = tt.addptr %x, %tile : !tt.ptr<i32>, i32
                  %old = tt.atomic_rmw add, relaxed, gpu, %at, %c1 : (!tt.ptr<i32>, i32) -> i32
                  %by = tt.addptr %runners, %tile : !tt.ptr<i32>, i32
                  tt.store %by, %id : !tt.ptr<i32>
                  ttng.barrier_expect %bar, 16, %true : !bar
                  ttng.clc_try_cancel %response, %bar : !response, !bar
                  ttng.wait_barrier %bar, %phase : !bar
                  %answer = ttng.clc_load_result %response : !response -> i128
                  %has_more = ttng.clc_is_canceled %answer : i128 -> i1
                  %next = ttng.clc_get_program_id %answer, x : i128 -> i32
                  %flipped = arith.xori %phase, %c1 : i32
                  scf.condition(%has_more) %next, %flipped : i32, i32
                } do {
                ^bb0(%tile: i32, %phase: i32):
                  scf.yield %tile, %phase : i32, i32
                }";
    let kernel = each(9, body, &[0; 9]).pointer("runners", "i32", &[-1; 9]);
    let kernel = kernel.preamble("!response = !ttg.memdesc<2xi64, #flat, #smem, mutable>\n");
    kernel.gives(&[1; 9]);
    assert_eq!(kernel.run()[1], [0.0; 9]);
}

const EXTENTS: &str = r#"
    tt.func @k(%d: !tt.tensordesc<2x2xbf16> loc("d"), %rows: i32, %columns: i32, %down: i64, %across: i64,
               %out: !tt.ptr<i64> loc("out"), %factor: i8 loc("factor")) {
      %wide = arith.extsi %factor : i8 to i64
      %height = arith.extsi %rows : i32 to i64
      %size = arith.muli %height, %down : i64
      %scaled = arith.muli %size, %wide : i64
      tt.store %out, %scaled : !tt.ptr<i64>
      tt.return
    }"#;

fn launch(
    matrix: DataType,
    shape: &[usize],
    window: Window,
    push_factor: fn(&mut Launch),
) -> Result<f64, String> {
    let mut launch = Launch::new([1, 1, 1]);
    let array = launch.add_array(Array::zeros(matrix, shape).unwrap());
    launch.push_window(array, window);
    launch.push_array(Array::zeros(DataType::U64, &[1]).unwrap());
    push_factor(&mut launch);
    match execute(
        &parse(Release::V3_9, EXTENTS),
        &mut launch,
        &Options::default(),
        &(),
    ) {
        Ok(()) => Ok(launch.arrays()[1].to_values()[0]),
        Err(failure) => {
            assert_eq!(failure.kind, FailureKind::Launch);
            Err(failure
                .diagnostic
                .message()
                .replace("wrong arguments: ", ""))
        }
    }
}

#[test]
fn a_descriptors_array_supplies_its_shape_and_strides() {
    let ten = |launch: &mut Launch| launch.push_int(10);
    assert_eq!(
        launch(DataType::U16, &[3, 5], Window::default(), ten),
        Ok(150.0)
    );
    let mut window = Window::default();
    window.axes = Some(vec![(2, 8), (3, 1)]);
    assert_eq!(launch(DataType::BF16, &[16], window, ten), Ok(160.0));
}

#[test]
fn it_also_supplies_a_descriptor_that_triton_took_apart() {
    let text = r#"
        tt.func @k(%d: !tt.ptr<i64> loc("d"), %size: i64 loc("d.shape.0"), %stride: i64 loc("d.stride.0"),
                   %nan: i1 loc("d.padding"), %size2: i32 loc("d.shape.0"), %stride2: i64 loc("d.stride.0"),
                   %n: i64 loc("n")) {
          %product = arith.muli %size, %n : i64
          %sum = arith.addi %product, %stride2 : i64
          tt.store %d, %sum : !tt.ptr<i64>
          tt.return
        }"#;
    let mut launch = Launch::new([1, 1, 1]);
    launch.push_array(Array::zeros(DataType::I64, &[3]).unwrap());
    launch.push_int(10);
    execute(
        &parse(Release::V3_9, text),
        &mut launch,
        &Options::default(),
        &(),
    )
    .unwrap();
    assert_eq!(launch.arrays()[0].to_values(), [31.0, 0.0, 0.0]);
}

#[test]
fn arguments_must_fit() {
    let wrong = |matrix, shape: &[usize], push_factor| {
        launch(matrix, shape, Window::default(), push_factor).unwrap_err()
    };
    let bf16 = DataType::BF16;
    assert_eq!(
        wrong(bf16, &[3, 5], |_| {}),
        "the kernel takes 3, but the launch has 2"
    );
    assert_eq!(
        wrong(DataType::F16, &[3, 5], |it| it.push_int(1)),
        "argument 0 (d) must be an array of bf16, not of f16"
    );
    assert_eq!(
        wrong(bf16, &[15], |it| it.push_int(1)),
        "argument 0 (d) must have 2 axes, not 1"
    );
    assert_eq!(
        wrong(bf16, &[3, 5], |it| it.push_int(256)),
        "argument 2 (factor) must fit i8, and 256 does not"
    );
    assert_eq!(
        wrong(bf16, &[3, 5], |it| it.push_float(1.0)),
        "argument 2 (factor) must be an integer, not 1.0"
    );
    let array = |it: &mut Launch| it.push_window(0, Window::default());
    assert_eq!(
        wrong(bf16, &[3, 5], array),
        "argument 2 (factor) must be a number of type i8, not an array"
    );
}

#[test]
fn one_kernel_is_picked() {
    let run = |text: &str, name: Option<&str>| {
        let mut options = Options::default();
        options.kernel = name.map(String::from);
        let outcome = execute(
            &parse(Release::V3_9, text),
            &mut Launch::new([1, 1, 1]),
            &options,
            &(),
        );
        outcome.map_err(|failure| failure.diagnostic.message().to_owned())
    };
    let two = "tt.func @a() { tt.return }\nfunc.func @b() { return }";
    assert_eq!(run(two, Some("b")), Ok(()));
    assert_eq!(
        run(two, None).unwrap_err(),
        "there are several kernels, so one has to be named"
    );
    assert_eq!(
        run(two, Some("c")).unwrap_err(),
        "there is no kernel called 'c'"
    );
    assert_eq!(
        run("module {}", None).unwrap_err(),
        "there is no kernel to run"
    );
    let cluster = r#"module attributes {"ttg.num-ctas" = 2 : i32} { tt.func @a() { tt.return } }"#;
    assert_eq!(
        run(cluster, None).unwrap_err(),
        "a cluster of 2 CTAs is not supported"
    );
}

#[test]
fn comparing_finds_the_largest_difference() {
    let storing = |values: &str| {
        let body = format!(
            "%tile = arith.constant dense<{values}> : tensor<2x2xbf16>
             tt.descriptor_store %d[%c0, %c0], %tile : !d, tensor<2x2xbf16>"
        );
        kernel(1, &body)
            .descriptor("d", "2x2xbf16", &[2, 2], 0..)
            .module()
    };
    let differences = |first, second| {
        // The kernel's type counts, and not the one that the array travels as.
        let mut launch = Launch::new([1, 1, 1]);
        launch.push_array(Array::zeros(DataType::U16, &[2, 2]).unwrap());
        let found = compare(
            [&storing(first), &storing(second)],
            &mut launch,
            &Options::default(),
            &(),
        );
        Vec::from_iter(found.unwrap().iter().map(ToString::to_string))
    };
    let first = "[[1.0, 0x7FC0], [3.0, 0.0]]";
    assert_eq!(differences(first, "[[1.0, 0x7FC1], [3.0, -0.0]]"), [""; 0]);
    assert_eq!(
        differences(first, "[[1.5, 0x7FC0], [1.0, 0.0]]"),
        ["largest difference 2.0 at [1, 0] (3.0 against 1.0); 2 elements differ"]
    );
    assert_eq!(
        differences(first, "[[1.0, 2.0], [3.0, 0.0]]"),
        ["largest difference inf at [0, 1] (NaN against 2.0); 1 element differs"]
    );
}
