//! Running kernels on the CPU: the executor's types, and running on a [`Session`].
//!
//! ```
//! use aref::execute::{Array, DataType, Launch};
//!
//! let text = "
//!     tt.func public @scale(%x: !tt.ptr<f32>, %factor: f32) {
//!       %id = tt.get_program_id x : i32
//!       %at = tt.addptr %x, %id : !tt.ptr<f32>, i32
//!       %old = tt.load %at : !tt.ptr<f32>
//!       %new = arith.mulf %old, %factor : f32
//!       tt.store %at, %new : !tt.ptr<f32>
//!       tt.return
//!     }";
//! let session = aref::Session::new();
//! let module = session.parse_text("scale.ttir", text)?;
//!
//! let mut launch = Launch::new([3, 1, 1]);
//! let x = launch.push_array(Array::from_values(DataType::F32, &[3], [1.0, 2.0, 3.0])?);
//! launch.push_float(0.5);
//! session.execute(&module, &mut launch, &Default::default(), &())?;
//! assert_eq!(launch.arrays()[x].to_values(), [0.5, 1.0, 1.5]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use aref_executor::*;
use aref_ir::Module;

use crate::Session;
use crate::session::track_of;

/// Running kernels.
impl Session {
    /// Runs the kernel of `module` on the arrays of `launch`. `observer` hears its prints, and may be `&()`.
    ///
    /// # Errors
    /// If the kernel has a fault, the launch does not fit it, or it needs an op that is not modelled. The arrays are
    /// then as they were, unless [`Options::undoes_writes`] is off.
    pub fn execute(
        &self,
        module: &Module,
        launch: &mut Launch,
        options: &Options,
        observer: &dyn Observer,
    ) -> Result<(), Failure> {
        let _span = self.trace().span(track_of(module), "execute");
        execute(module, launch, options, observer)
    }

    /// Runs two kernels on the same arguments, and returns how each array differs that does.
    ///
    /// `launch` is left as the first kernel leaves it.
    ///
    /// # Errors
    /// As for [`Session::execute`], for either kernel.
    pub fn compare(
        &self,
        modules: [&Module; 2],
        launch: &mut Launch,
        options: &Options,
        observer: &dyn Observer,
    ) -> Result<Vec<Difference>, Failure> {
        let _span = self.trace().span(track_of(modules[0]), "compare");
        compare(modules, launch, options, observer)
    }
}
