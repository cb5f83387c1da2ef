//! From a format string to its tree, checked against the op's declaration.

use aref_ir::decl::{Arity, AttrShape, OpDecl};

use super::inference::type_sources;
use super::{Anchor, Element, Format, Kind, TypeSource, Values};

type Result<T> = std::result::Result<T, String>;

pub(super) fn compile(decl: &'static OpDecl, text: &'static str) -> Result<Format> {
    let mut compiler = Compiler {
        decl,
        rest: text,
        wants_space: true,
        after_punctuation: false,
        spelled_attrs: Vec::new(),
        spelled_operands: Vec::new(),
        spelled_types: Vec::new(),
        is_checkable: true,
    };
    let (elements, _) = compiler.sequence()?;
    if !compiler.rest.is_empty() {
        return Err(compiler.expected("an element"));
    }
    let type_sources = type_sources(decl)?;
    if compiler.is_checkable {
        compiler.check_complete(&type_sources)?;
    }
    Ok(Format {
        elements,
        spelled_attrs: compiler.spelled_attrs,
        type_sources,
    })
}

struct Compiler {
    decl: &'static OpDecl,
    rest: &'static str,
    /// Spacing depends only on the elements before, whichever of them end up printed.
    wants_space: bool,
    after_punctuation: bool,
    spelled_attrs: Vec<&'static str>,
    spelled_operands: Vec<Option<u8>>,
    spelled_types: Vec<Values>,
    /// False once a directive may spell anything.
    is_checkable: bool,
}

impl Compiler {
    /// Elements up to a `)`, a `|` or the end, and the anchor among them.
    fn sequence(&mut self) -> Result<(Vec<Element>, Option<Anchor>)> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with([')', '|']) {
                return Ok((elements, anchor));
            }
            let element = self.element()?;
            if self.eat("^") {
                anchor = Some(anchor_of(&element.kind).ok_or_else(|| self.expected("no anchor"))?);
            }
            elements.push(element);
        }
    }

    fn element(&mut self) -> Result<Element> {
        let unspaced = |kind| Element {
            spaced: false,
            kind,
        };
        if self.eat("`") {
            let (literal, rest) = self.rest.split_once('`').ok_or("a literal does not end")?;
            self.rest = rest;
            Ok(self.literal(literal))
        } else if self.eat("(") {
            self.optional_group().map(unspaced)
        } else if self.eat("oilist(") {
            self.clauses().map(unspaced)
        } else if self.eat("attr-dict") {
            self.after_punctuation = false;
            Ok(unspaced(Kind::AttrDict {
                keyword: self.eat("-with-keyword"),
            }))
        } else {
            let kind = self.part(false)?;
            if matches!(kind, Kind::Attr { decl, .. } if matches!(decl.shape, AttrShape::Unit)) {
                return Ok(unspaced(kind));
            }
            let spaced = self.wants_space || !self.after_punctuation;
            (self.wants_space, self.after_punctuation) = (true, false);
            Ok(Element { spaced, kind })
        }
    }

    fn literal(&mut self, literal: &'static str) -> Element {
        match literal {
            "\\n" | "\n" => Element {
                spaced: false,
                kind: Kind::Newline,
            },
            "" | " " => {
                (self.wants_space, self.after_punctuation) = (false, literal.is_empty());
                Element {
                    spaced: !literal.is_empty(),
                    kind: Kind::Blank,
                }
            }
            _ => {
                let hugging = if self.after_punctuation {
                    ">)}],"
                } else {
                    "<>(){}[],"
                };
                let is_one_of = |set: &str| literal.len() == 1 && set.contains(literal);
                let spaced = self.wants_space && !is_one_of(hugging);
                self.wants_space = !is_one_of("<({[");
                self.after_punctuation =
                    !literal.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic());
                Element {
                    spaced,
                    kind: Kind::Literal(literal),
                }
            }
        }
    }

    fn optional_group(&mut self) -> Result<Kind> {
        let (then, anchor) = self.sequence()?;
        self.expect(")")?;
        let mut otherwise = Vec::new();
        if self.eat(":") {
            self.expect("(")?;
            otherwise = self.sequence()?.0;
            self.expect(")")?;
        }
        self.expect("?")?;
        Ok(Kind::Optional {
            anchor: anchor.ok_or("an optional group has no anchor")?,
            then,
            otherwise,
        })
    }

    fn clauses(&mut self) -> Result<Kind> {
        let mut clauses = Vec::new();
        loop {
            let (clause, _) = self.sequence()?;
            let anchor = clause.iter().find_map(|element| anchor_of(&element.kind));
            clauses.push((anchor.ok_or("a clause spells nothing")?, clause));
            if !self.eat("|") {
                return self.expect(")").map(|()| Kind::Clauses(clauses));
            }
        }
    }

    /// An element that spells some part of the op.
    fn part(&mut self, qualified: bool) -> Result<Kind> {
        if self.eat("qualified(") {
            let inner = self.part(true)?;
            self.expect(")").map(|()| inner)
        } else if self.eat("type(") {
            let of = self.typed_values()?;
            self.expect(")").map(|()| Kind::Types { of, qualified })
        } else if self.eat("functional-type(") {
            let inputs = self.typed_values()?;
            self.expect(",")?;
            let results = self.typed_values()?;
            self.expect(")")
                .map(|()| Kind::FunctionType { inputs, results })
        } else if self.eat("custom<") {
            self.directive()
        } else if self.eat("operands") {
            self.spelled_operands.push(None);
            Ok(Kind::Operands(None))
        } else if self.eat("regions") {
            Ok(Kind::Regions(None))
        } else if self.eat("successors") {
            Ok(Kind::Successors)
        } else {
            self.variable(qualified)
        }
    }

    fn variable(&mut self, qualified: bool) -> Result<Kind> {
        self.expect("$")?;
        let name = self.name();
        if let Some(Values::Operands(group)) = self.values_named(name) {
            self.spelled_operands.push(group);
            Ok(Kind::Operands(group))
        } else if let Some(decl) = self.decl.attr(name) {
            self.spelled_attrs.push(decl.name);
            Ok(Kind::Attr { decl, qualified })
        } else {
            let index = self.decl.regions.iter().position(|role| role.name == name);
            index
                .map(|index| Kind::Regions(Some(index)))
                .ok_or_else(|| format!("'${name}' is not declared"))
        }
    }

    fn typed_values(&mut self) -> Result<Values> {
        let values = if self.eat("operands") {
            Values::Operands(None)
        } else if self.eat("results") {
            Values::Results(None)
        } else {
            self.expect("$")?;
            let name = self.name();
            self.values_named(name)
                .ok_or_else(|| format!("'${name}' is no operand or result"))?
        };
        self.spelled_types.push(values);
        Ok(values)
    }

    fn values_named(&self, name: &str) -> Option<Values> {
        let group =
            |roles: &[aref_ir::decl::ValueDecl]| roles.iter().position(|role| role.name == name);
        let operand = group(self.decl.operands).map(|group| Values::Operands(Some(group as u8)));
        operand.or_else(|| group(self.decl.results).map(|group| Values::Results(Some(group as u8))))
    }

    fn directive(&mut self) -> Result<Kind> {
        let name = self.name();
        self.expect(">")?;
        let directive = self
            .decl
            .directives
            .iter()
            .find(|directive| directive.name == name);
        let directive = directive.ok_or_else(|| format!("it has no directive '{name}'"))?;
        match self.rest.strip_prefix('(') {
            Some(rest) => {
                self.rest = rest;
                while !self.eat(")") {
                    self.part(false)?;
                    self.eat(",");
                }
            }
            None => self.is_checkable = false,
        }
        Ok(Kind::Custom(directive))
    }

    /// Every operand must be spelled, and every type spelled or implied.
    fn check_complete(&self, sources: &[Vec<TypeSource>]) -> Result<()> {
        let covers = |spelled: Values| self.spelled_types.contains(&spelled);
        for (group, role) in (0..).zip(self.decl.operands) {
            if !self
                .spelled_operands
                .iter()
                .any(|spelled| spelled.is_none_or(|spelled| spelled == group))
            {
                return Err(format!("the operand '{}' is not spelled", role.name));
            }
            let is_typed = covers(Values::Operands(None)) || covers(Values::Operands(Some(group)));
            if !is_typed && sources[usize::from(group)].is_empty() {
                return Err(format!(
                    "nothing gives the type of the operand '{}'",
                    role.name
                ));
            }
        }
        for ((group, role), sources) in (0..)
            .zip(self.decl.results)
            .zip(&sources[self.decl.operands.len()..])
        {
            let is_typed = covers(Values::Results(None)) || covers(Values::Results(Some(group)));
            if !is_typed
                && self.decl.infer.is_none()
                && (sources.is_empty() || role.arity != Arity::One)
            {
                return Err(format!(
                    "nothing gives the type of the result '{}'",
                    role.name
                ));
            }
        }
        Ok(())
    }

    fn name(&mut self) -> &'static str {
        let length = self
            .rest
            .find(|c: char| c != '_' && !c.is_ascii_alphanumeric())
            .unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(length);
        self.rest = rest;
        name
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(&format!("'{token}'")))
        }
    }

    fn expected(&self, what: &str) -> String {
        format!("expected {what} at \"{}\"", self.rest)
    }
}

fn anchor_of(kind: &Kind) -> Option<Anchor> {
    match *kind {
        Kind::Operands(group) => Some(Anchor::Values(Values::Operands(group))),
        Kind::Types { of, .. } => Some(Anchor::Values(of)),
        Kind::Attr { decl, .. } => Some(Anchor::Attr(decl)),
        Kind::Regions(role) => Some(Anchor::Regions(role)),
        _ => None,
    }
}
