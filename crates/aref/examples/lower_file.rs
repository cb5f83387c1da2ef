//! Lowers the arefs in a file, checks the barriers that result, and prints the IR.
//!
//!     cargo run --example lower_file docs/examples/hopper_matmul.mlir

use std::process::ExitCode;

use aref::{Diagnostic, Session};

fn lower(session: &Session, path: &str) -> aref::Result<String> {
    let mut module = session.parse_file(path)?;
    for warning in session.run(
        &session.pipeline("nvws-lower-aref, check-barriers")?,
        &mut module,
    )? {
        eprint!("{}", session.render(&warning));
    }
    Ok(session.print(&module))
}

fn main() -> ExitCode {
    let Some(path) = std::env::args().nth(1) else {
        eprintln!("usage: lower_file FILE");
        return ExitCode::from(2);
    };
    let session = Session::new();
    match lower(&session, &path) {
        Ok(text) => print!("{text}"),
        Err(error) => {
            eprint!("{}", session.render(&Diagnostic::from(error)));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn the_matmul_has_barriers_in_place_of_arefs() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/examples/hopper_matmul.mlir"
    );
    let text = lower(&Session::new(), path).unwrap();
    assert!(text.contains("ttng.wait_barrier") && !text.contains("nvws.aref"));
}
