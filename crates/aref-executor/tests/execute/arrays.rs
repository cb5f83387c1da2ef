//! Making arrays, and `.npy` files.

use aref_executor::{Array, DataType};

fn npy(described: &str, is_fortran: &str, shape: &str, data: &[u8]) -> Result<Array, String> {
    let header =
        format!("{{'descr': {described}, 'fortran_order': {is_fortran}, 'shape': {shape}, }}\n");
    let file = [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        data,
    ]
    .concat();
    Array::read_npy(&file[..]).map_err(|error| error.to_string())
}

#[test]
fn arrays_survive_a_file() {
    let types = [
        ("bool", "i1"),
        ("i8", "i8"),
        ("u32", "u32"),
        ("f16", "f16"),
        ("bfloat16", "u16"),
        ("f8E5M2", "u8"),
    ];
    for (name, travels_as) in types {
        let (array, mut file) = (
            Array::random(name.parse().unwrap(), &[3, 2], 1).unwrap(),
            Vec::new(),
        );
        array.write_npy(&mut file).unwrap();
        let read = Array::read_npy(&file[..]).unwrap();
        assert_eq!((read.shape(), read.bytes()), (array.shape(), array.bytes()));
        assert_eq!(read.data_type().to_string(), travels_as);
    }
}

#[test]
fn any_order_of_bytes_and_axes_gives_the_same_array() {
    let clean = npy(
        "'<i2'",
        "False",
        "(2, 3)",
        &[1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0],
    )
    .unwrap();
    assert_eq!(clean.to_values(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(
        npy(
            "'>i2'",
            "True",
            "(2, 3)",
            &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6]
        ),
        Ok(clean)
    );
    assert_eq!(
        npy("'<V2'", "False", "()", &[1, 0]).unwrap().data_type(),
        DataType::U16
    );
    assert_eq!(npy("'<f4'", "True", "(0, 3)", &[]).unwrap().shape(), [0, 3]);
}

#[test]
fn a_bad_file_says_what_is_wrong() {
    assert_eq!(
        npy("'<f4'", "False", "(3,)", &[0; 10]).unwrap_err(),
        "its shape needs 12 bytes, but there are 10"
    );
    assert!(
        npy("'<c8'", "False", "(1,)", &[0; 8])
            .unwrap_err()
            .starts_with("the element type '<c8' is none of i1, ")
    );
    assert!(
        npy("'|O'", "False", "(1,)", &[])
            .unwrap_err()
            .starts_with("the element type")
    );
    assert!(
        npy("'<f4'", "False", "(1099511627776,)", &[])
            .unwrap_err()
            .ends_with("is too large")
    );
    assert!(
        npy("'<f4'", "False", "(4294967296, 4294967296, 2)", &[])
            .unwrap_err()
            .ends_with("is too large")
    );
    assert!(
        Array::read_npy(&b"1,2,3\n4,5,6\n"[..])
            .unwrap_err()
            .to_string()
            .starts_with("it is not a .npy file")
    );
}

#[test]
fn random_arrays_depend_on_their_seed_alone() {
    let random = |seed| Array::random(DataType::F32, &[10_000], seed).unwrap();
    assert!(random(1) == random(1) && random(1) != random(2));
    let moment = |power| {
        random(1)
            .to_values()
            .iter()
            .map(|value| value.powi(power))
            .sum::<f64>()
            / 1e4
    };
    assert!(moment(1).abs() < 0.05 && (moment(2) - 1.0).abs() < 0.05);
}
