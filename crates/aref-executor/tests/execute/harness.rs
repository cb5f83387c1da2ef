//! Wraps a few ops in a kernel, and runs it.

use aref_dialects::Release;
use aref_executor::{
    Array, DataType, Failure, FailureKind, Launch, Observer, Options, Schedule, execute,
};
use aref_ir::{Module, Source};

pub const SCHEDULES: [Schedule; 5] = [
    Schedule::Late,
    Schedule::Eager,
    Schedule::Random { seed: 1 },
    Schedule::Random { seed: 2 },
    Schedule::Random { seed: 3 },
];

/// Aliases that all kernels have.
const ALIASES: &str = "
#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#rows = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#columns = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0, 1]}>
#smem = #ttg.shared_memory
#tensor = #ttng.tensor_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!token = !ttg.async.token
!v = tensor<4xi32>
!f = tensor<4xf32>
!buffer = !ttg.memdesc<4xi32, #flat, #smem, mutable>
";

/// Values that all kernels have.
const CONSTANTS: &str = "
%c0 = arith.constant 0 : i32
%c1 = arith.constant 1 : i32
%c2 = arith.constant 2 : i32
%c4 = arith.constant 4 : i32
%true = arith.constant true
%false = arith.constant false
%iota = tt.make_range {start = 0 : i32, end = 4 : i32} : !v
";

#[derive(Clone)]
pub struct Kernel {
    pub release: Release,
    pub launch: Launch,
    pub options: Options,
    /// Aliases and other functions.
    preamble: String,
    parameters: Vec<String>,
    body: String,
    /// The type of `%result`, such as `4xi32`.
    result: Option<String>,
}

/// A kernel with this body, for a grid of this many programs.
pub fn kernel(programs: u32, body: &str) -> Kernel {
    Kernel {
        release: Release::V3_9,
        launch: Launch::new([programs, 1, 1]),
        options: Options::default(),
        preamble: String::new(),
        parameters: Vec::new(),
        body: body.into(),
        result: None,
    }
}

/// A kernel whose first array gets `%result`, a tensor of a type such as `2x4xf32`.
pub fn computing(result: &str, body: &str) -> Kernel {
    let kernel = Kernel {
        result: Some(result.into()),
        ..kernel(1, body)
    };
    kernel.descriptor(
        "out",
        result,
        &shape_and_type(result).0,
        std::iter::repeat(0),
    )
}

fn shape_and_type(tile: &str) -> (Vec<usize>, DataType) {
    let (shape, element) = tile.rsplit_once('x').unwrap();
    let shape = shape.split('x').map(|size| size.parse().unwrap());
    (
        shape.collect(),
        element.trim_start_matches(['s', 'u']).parse().unwrap(),
    )
}

impl Kernel {
    pub fn release(self, release: Release) -> Self {
        Self { release, ..self }
    }

    pub fn schedule(mut self, schedule: Schedule) -> Self {
        self.options.schedule = schedule;
        self
    }

    pub fn preamble(mut self, text: &str) -> Self {
        self.preamble += text;
        self
    }

    /// Adds a pointer to an array.
    pub fn pointer<T: Into<f64> + Copy>(mut self, name: &str, element: &str, values: &[T]) -> Self {
        self.parameters
            .push(format!("%{name}: !tt.ptr<{element}> loc(\"{name}\")"));
        let array = Array::from_values(
            element.parse().unwrap(),
            &[values.len()],
            values.iter().map(|&it| it.into()),
        );
        self.launch.push_array(array.unwrap());
        self
    }

    /// Adds a descriptor of blocks such as `2x4xf32`, over an array of `shape`. Its type is called `!name`.
    pub fn descriptor(
        mut self,
        name: &str,
        block: &str,
        shape: &[usize],
        values: impl IntoIterator<Item = i32>,
    ) -> Self {
        self.preamble += &format!("!{name} = !tt.tensordesc<{block}>\n");
        self.parameters.push(format!("%{name}: !{name}"));
        let values = values
            .into_iter()
            .take(shape.iter().product())
            .map(f64::from);
        self.launch
            .push_array(Array::from_values(shape_and_type(block).1, shape, values).unwrap());
        self
    }

    pub fn module(&self) -> Module {
        let Self { body, .. } = self;
        let mut preamble = self.preamble.clone();
        if self.release < Release::V3_8 {
            let respell = |line: &str| match line.split_once("tensordesc<") {
                Some((head, block)) => format!("{head}tensordesc<tensor<{block}>\n"),
                None => format!("{line}\n"),
            };
            preamble = preamble.lines().map(respell).collect();
        }
        let store = self.result.as_ref().map_or(String::new(), |result| {
            let origin = vec!["%c0"; shape_and_type(result).0.len()].join(", ");
            format!("tt.descriptor_store %out[{origin}], %result : !out, tensor<{result}>")
        });
        let parameters = self.parameters.join(", ");
        let text = format!(
            "{ALIASES}{preamble}\ntt.func public @k({parameters}) {{{CONSTANTS}{body}\n{store}\ntt.return\n}}"
        );
        parse(self.release, &text)
    }

    /// The values of each array after the run.
    #[track_caller]
    pub fn try_run(&self, observer: &dyn Observer) -> Result<Vec<Vec<f64>>, Failure> {
        let mut launch = self.launch.clone();
        let outcome = execute(&self.module(), &mut launch, &self.options, observer);
        if outcome.is_err() {
            assert!(
                launch.arrays() == self.launch.arrays(),
                "a failed run changed its arrays"
            );
        }
        outcome.map(|()| launch.arrays().iter().map(Array::to_values).collect())
    }

    #[track_caller]
    pub fn run(&self) -> Vec<Vec<f64>> {
        self.try_run(&())
            .unwrap_or_else(|failure| panic!("{failure}"))
    }

    /// The first array has these values under this kernel's schedule. A NaN is equal to a NaN.
    #[track_caller]
    pub fn gives_here<T: Into<f64> + Copy>(&self, expected: &[T]) {
        let expected: Vec<f64> = expected.iter().map(|&value| value.into()).collect();
        assert_eq!(
            format!("{:?}", self.run()[0]),
            format!("{expected:?}"),
            "{:?}\n{}",
            self.options.schedule,
            self.body
        );
    }

    /// The same under all schedules.
    #[track_caller]
    pub fn gives<T: Into<f64> + Copy>(&self, expected: &[T]) {
        for schedule in SCHEDULES {
            self.clone().schedule(schedule).gives_here(expected);
        }
    }

    /// The run fails with `message` in its report, at a line that holds `op`.
    #[track_caller]
    pub fn fails(&self, kind: FailureKind, message: &str, op: &str) {
        let failure = self.try_run(&()).expect_err("the run succeeded");
        let line = failure
            .diagnostic
            .position()
            .map_or("", |position| position.line_text());
        assert!(
            failure.kind == kind && failure.to_string().contains(message) && line.contains(op),
            "{failure}\n{line}"
        );
    }

    #[track_caller]
    pub fn faults(&self, message: &str, op: &str) {
        self.fails(FailureKind::Fault, message, op);
    }

    #[track_caller]
    pub fn is_unsupported(&self, message: &str, op: &str) {
        self.fails(FailureKind::Unsupported, message, op);
    }
}

pub fn parse(release: Release, text: &str) -> Module {
    let source = Source::new("k.mlir", text);
    let module = aref_text::parse(
        &release.context(&Default::default()),
        &source,
        0..text.len(),
    );
    module.unwrap_or_else(|error| {
        panic!(
            "{error}\n{}",
            error.position().map_or("", |at| at.line_text())
        )
    })
}
