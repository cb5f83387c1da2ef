//! Input at each limit is read and printed on an ordinary thread's stack, and input past it is refused.

use aref_ir::{Context, Source};
use aref_text::limits::{AFFINE_DEPTH, ITEM_DEPTH, NUMBER_BITS, REGION_DEPTH};
use aref_text::{PrintOptions, parse, print};

fn reprint(text: &str) -> Result<String, String> {
    let context = Context::default().allowing_unregistered(true);
    let module = parse(&context, &Source::new("in", text), ..)
        .map_err(|error| error.message().to_owned())?;
    let mut options = PrintOptions::default();
    (options.debug_info, options.local_scope) = (true, true);
    Ok(print(&module, &options))
}

fn nest(open: &str, innermost: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), innermost, &close.repeat(depth)].concat()
}

fn op_with(attr: &str) -> String {
    format!("\"t.a\"() {{a = {attr}}} : () -> ()\n")
}

#[track_caller]
fn assert_limit(text: impl Fn(usize) -> String, most: usize, message: &str) {
    reprint(&text(most)).unwrap();
    for depth in [most + 1, 20_000] {
        let error = reprint(&text(depth)).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn regions_nest_to_their_limit() {
    let deepest = op_with(&nest("{a = ", "1", "}", ITEM_DEPTH - 1));
    assert_limit(
        |depth| nest("module {", &deepest, "}", depth),
        REGION_DEPTH,
        "regions nest deeper",
    );
    assert_limit(
        |depth| nest("\"t.a\"() ({", &deepest, "}) : () -> ()", depth),
        REGION_DEPTH,
        "regions nest deeper",
    );
}

#[test]
fn items_nest_to_their_limit() {
    let most = ITEM_DEPTH - 2;
    assert_limit(
        |depth| op_with(&nest("[", "i1", "]", depth)),
        most,
        "nest deeper",
    );
    assert_limit(
        |depth| op_with(&nest("tuple<", "i1", ">", depth)),
        most,
        "nest deeper",
    );
    assert_limit(
        |depth| format!("module {{}} loc({})", nest("\"n\"(", "unknown", ")", depth)),
        most + 1,
        "nest deeper",
    );
    assert!(
        reprint(&op_with(&format!("dense<{}", "[".repeat(20_000))))
            .unwrap_err()
            .contains("nest deeper")
    );
}

#[test]
fn aliases_count_towards_the_depth_whichever_way_they_are_ordered() {
    let chain = |depth: usize| (0..depth).map(|level| format!("#a{} = [#a{level}]\n", level + 1));
    let forwards = |depth| {
        format!(
            "#a0 = 1\n{}{}",
            String::from_iter(chain(depth)),
            op_with(&format!("#a{depth}"))
        )
    };
    let backwards = |depth| {
        format!(
            "{}{}#a0 = 1",
            op_with(&format!("#a{depth}")),
            String::from_iter(chain(depth).rev())
        )
    };
    assert_limit(forwards, ITEM_DEPTH - 1, "nest deeper");
    assert_limit(backwards, ITEM_DEPTH - 1, "nest deeper");
}

#[test]
fn doubling_aliases_do_not_explode() {
    let doubling = |levels: usize, uses: usize| {
        let chain =
            (0..levels).map(|level| format!("!t{} = tuple<!t{level}, !t{level}>\n", level + 1));
        format!(
            "!t0 = i1\n{}{}",
            String::from_iter(chain),
            op_with(&format!("!t{levels}")).repeat(uses)
        )
    };
    assert_eq!(reprint(&doubling(8, 2)).unwrap().matches("i1").count(), 512);
    assert!(
        reprint(&doubling(60, 1))
            .unwrap_err()
            .contains("expands by more than the limit")
    );
    assert!(
        reprint(&doubling(16, 1000))
            .unwrap_err()
            .contains("expand the input by more than the limit")
    );
}

#[test]
fn affine_expressions_nest_to_their_limits() {
    let map = |expression: String| format!("affine_map<(i)[n] -> ({expression})>");
    let deepest = |attr: String| {
        nest(
            "module {",
            &op_with(&nest("[", &attr, "]", ITEM_DEPTH - 3)),
            "}",
            REGION_DEPTH,
        )
    };
    assert_limit(
        |depth| deepest(map(format!("i{}", " floordiv n".repeat(depth - 1)))),
        AFFINE_DEPTH,
        "deeper than the limit",
    );
    assert_limit(
        |depth| deepest(map(nest("-(", "i", ")", depth))),
        AFFINE_DEPTH,
        "deeper than the limit",
    );
    let printed = reprint(&op_with(&map(format!(
        "i{}",
        " floordiv n".repeat(AFFINE_DEPTH - 1)
    ))))
    .unwrap();
    assert_eq!(reprint(&printed).unwrap(), printed);
}

#[test]
fn numbers_are_as_wide_as_their_limit() {
    let number = |bits: usize| op_with(&format!("0x1{} : ui{bits}", "0".repeat((bits - 1) / 4)));
    assert_limit(number, NUMBER_BITS as usize, "wider than the limit");
}
