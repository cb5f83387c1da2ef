//! The builtin types, attributes and locations, and generic form. The expected texts are what MLIR prints.

use aref_ir::{Context, Source};
use aref_text::{PrintOptions, parse, parse_attr, parse_type, print};

fn context() -> Context {
    Context::default().allowing_unregistered(true)
}

fn reprint(text: &str, configure: fn(&mut PrintOptions)) -> String {
    let mut options = PrintOptions::default();
    configure(&mut options);
    match parse(&context(), &Source::new("in", text), ..) {
        Ok(module) => print(&module, &options),
        Err(error) => error.to_string(),
    }
}

#[test]
fn types_print_as_they_are_written() {
    for text in [
        "i1",
        "si8",
        "ui64",
        "index",
        "none",
        "f8E4M3B11FNUZ",
        "tensor<f32>",
        "tensor<0x?x4xbf16, \"layout\">",
        "tensor<*xi32>",
        "vector<4xf16>",
        "memref<4xf32, 3>",
        "complex<f32>",
        "tuple<>",
        "(i32, f32) -> ()",
        "() -> (() -> i1)",
        "!other.type<(\">\") -> [1]>",
    ] {
        assert_eq!(parse_type(&context(), text).unwrap().to_string(), text);
    }
}

#[test]
fn attributes_print_in_their_canonical_spelling() {
    for (written, printed) in [
        ("255 : i8", "-1 : i8"),
        ("255 : ui8", "255 : ui8"),
        ("1 : i1", "true"),
        ("-0x80 : si8", "-128 : si8"),
        (
            "[1, 2.0, 3 : i32, unit]",
            "[1, 2.000000e+00, 3 : i32, unit]",
        ),
        ("0.1 : f16", "9.997550e-02 : f16"),
        ("1.44269504 : f32", "1.44269502 : f32"),
        ("0.333333333333333333", "0.33333333333333331 : f64"),
        ("3.40282347e38 : f32", "3.40282347E+38 : f32"),
        ("16777215.0 : f32", "0x4B7FFFFF : f32"),
        ("1.0e39 : f32", "0x7F800000 : f32"),
        ("-0.0 : bf16", "-0.000000e+00 : bf16"),
        (r#""a\n\"é\\""#, r#""a\0A\22\C3\A9\\""#),
        (r#"@a::@"b c""#, r#"@a::@"b c""#),
        ("{z, \"a-b\" = i32}", "{\"a-b\" = i32, z}"),
        ("array<i1: true>", "array<i1: true>"),
        ("array<i32>", "array<i32>"),
        (
            "dense<[[7, 7]]> : tensor<1x2xi8>",
            "dense<7> : tensor<1x2xi8>",
        ),
        (
            "dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>",
            "dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>",
        ),
        (
            "dense<\"0x0100FFFF\"> : tensor<2xi16>",
            "dense<[1, -1]> : tensor<2xi16>",
        ),
        ("dense<> : tensor<0xf32>", "dense<> : tensor<0xf32>"),
    ] {
        assert_eq!(
            parse_attr(&context(), written).unwrap().to_string(),
            printed
        );
    }
}

#[test]
fn a_long_dense_constant_is_hexadecimal() {
    let written = format!("dense<[{}258]> : tensor<101xi16>", "1, ".repeat(100));
    let printed = parse_attr(&context(), &written).unwrap().to_string();
    assert_eq!(
        printed,
        format!("dense<\"0x{}0201\"> : tensor<101xi16>", "0100".repeat(100))
    );
    assert_eq!(
        parse_attr(&context(), &printed).unwrap().to_string(),
        printed
    );
}

#[test]
fn blocks_are_renumbered_and_name_their_predecessors() {
    let text = r#""t.f"() <{p = 1}> ({
      ^entry(%x: i32):
        "t.br"()[^join, ^side] : () -> ()
      ^side:
        "t.br"(%later#1)[^join] : (f32) -> ()
      ^join(%y: i1):
        "t.end"() : () -> ()
    }, {}) : () -> ()
    %later:2 = "t.pair"() : () -> (i32, f32)"#;
    let expected = r#"module {
  "t.f"() <{p = 1 : i64}> ({
  ^bb0(%arg0: i32):
    "t.br"()[^bb2, ^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "t.br"(%0#1)[^bb2] : (f32) -> ()
  ^bb2(%1: i1):  // 2 preds: ^bb0, ^bb1
    "t.end"() : () -> ()
  }, {
  }) : () -> ()
  %0:2 = "t.pair"() : () -> (i32, f32)
}
"#;
    assert_eq!(reprint(text, |_| {}), expected);
}

#[test]
fn locations_get_aliases_by_depth_and_first_use() {
    let text = r#"module {
      "t.f"() ({
      ^entry(%x: i32 loc("x"(#file))):
        "t.a"() : () -> () loc(callsite(#file at fused["p":1:2 to :9, unknown, "q":3:4 to 5:6]))
        "t.b"() : () -> ()
      }) : () -> () loc(unknown)
    } loc(#file)
    #file = loc("k.py":7:8)"#;
    let expected = r#"#loc = loc("k.py":7:8)
#loc5 = loc("x"(#loc))
module {
  "t.f"() ({
  ^bb0(%arg0: i32 loc("x"(#loc))):
    "t.a"() : () -> () loc(#loc7)
    "t.b"() : () -> () loc(#loc4)
  }) : () -> () loc(#loc1)
} loc(#loc)
#loc1 = loc(unknown)
#loc2 = loc("p":1:2 to :9)
#loc3 = loc("q":3:4 to 5:6)
#loc4 = loc("in":5:9)
#loc6 = loc(fused[#loc2, #loc3])
#loc7 = loc(callsite(#loc at #loc6))
"#;
    assert_eq!(reprint(text, |options| options.debug_info = true), expected);
    let in_place = reprint(text, |options| {
        (options.debug_info, options.local_scope) = (true, true)
    });
    assert!(
        in_place.contains(r#"loc(callsite("k.py":7:8 at fused["p":1:2 to :9, "q":3:4 to 5:6]))"#),
        "{in_place}"
    );
}

#[test]
fn an_empty_text_is_an_empty_module() {
    assert_eq!(reprint("// nothing", |_| {}), "module {\n}\n");
    assert_eq!(
        reprint("", |options| options.generic = true),
        "\"builtin.module\"() ({\n^bb0:\n}) : () -> ()\n"
    );
}

#[test]
fn aliases_may_follow_their_uses() {
    let printed = reprint(
        r#""t.a"() {a = #a, s = "!t = i1"} : () -> !t #a = [!t] !t = tuple<!u> !u = i8"#,
        |_| {},
    );
    assert!(
        printed.contains(r#"{a = [tuple<i8>], s = "!t = i1"} : () -> tuple<i8>"#),
        "{printed}"
    );
}

#[test]
fn faults_are_located() {
    for (text, message) in [
        (
            "\"t.a\"(%x) : (i32) -> ()",
            "in:1:7: error: use of undeclared SSA value name '%x'",
        ),
        (
            "%x = \"t.a\"() : () -> ()",
            "in:1:1: error: operation defines 0 results but was provided 1 to bind",
        ),
        (
            "%x = \"t.a\"(%x) : (i1) -> i8",
            "in:1:1: error: use of value '%x' expects different type than prior uses",
        ),
        (
            "%x, %x = \"t.a\"() : () -> (i1, i1)",
            "in:1:5: error: redefinition of SSA value '%x'",
        ),
        (
            "\"t.a\"()[^gone] : () -> ()",
            "in:1:9: error: reference to an undefined block",
        ),
        (
            "\"t.a\"() {a, a} : () -> ()",
            "in:1:13: error: duplicate key 'a' in dictionary attribute",
        ),
        (
            "\"t.a\"() {a = 256 : i8} : () -> ()",
            "in:1:14: error: integer constant out of range",
        ),
        (
            "\"t.a\"() {a = 1 : f32} : () -> ()",
            "in:1:14: error: unexpected decimal integer literal",
        ),
        (
            "\"t.a\"() {a = dense<[1]> : tensor<2xi8>}",
            "in:1:20: error: these elements do not have the shape",
        ),
        (
            "\"t.a\"()\n\nmodule",
            "in:1:8: error: expected ':', found 'module'",
        ),
        (
            "module {",
            "in:1:9: error: expected '}', found the end of the input\nin:1:8: note: to match this '{'",
        ),
        (
            "modul {}",
            "in:1:1: error: custom op 'modul' is unknown\nnote: did you mean 'module'?",
        ),
        (
            "t.a",
            "in:1:1: error: custom op 't.a' cannot be read: the dialect 't' is not covered",
        ),
        (
            "#a = [#a]",
            "in:1:7: error: the alias '#a' is defined in terms of itself",
        ),
        (
            "!t = i1\n!t = i1",
            "in:2:1: error: redefinition of alias '!t'",
        ),
        (
            "\"t.a",
            "in:1:1: error: this string does not end on its line",
        ),
        (
            "module @a {} module @a {}",
            "in:1:14: error: redefinition of symbol named 'a'",
        ),
        (
            "%x = \"t.a\"() : () -> i1 module { \"t.b\"(%x) : (i1) -> () }",
            "in:1:34: error: 't.b' op using value",
        ),
    ] {
        let found = reprint(text, |_| {});
        assert!(found.starts_with(message), "{text}\n{found}");
    }
}

#[test]
fn long_constants_of_every_kind_of_number_read_back_from_hexadecimal() {
    let context = aref_ir::Context::default();
    let list = |element: fn(i32) -> String| (0..101).map(element).collect::<Vec<_>>().join(", ");
    for (elements, ty, start) in [
        (
            list(|i| (i - 1).to_string()),
            "tensor<101xi66>",
            "0xFFFFFFFFFFFFFFFF0300",
        ),
        (
            list(|i| format!("({i}, -1)")),
            "tensor<101xcomplex<i8>>",
            "0x00FF01FF",
        ),
        (
            list(|i| format!("{}.0", i + 1)),
            "tensor<101xf80>",
            "0x0000000000000080FF3F",
        ),
        (list(|i| (i % 2).to_string()), "memref<101xi1>", "0xAAAA"),
    ] {
        let attr = aref_text::parse_attr(&context, &format!("dense<[{elements}]> : {ty}")).unwrap();
        let printed = attr.to_string();
        assert!(
            printed.starts_with(&format!("dense<\"{start}")),
            "{printed}"
        );
        assert_eq!(aref_text::parse_attr(&context, &printed).unwrap(), attr);
    }
}
