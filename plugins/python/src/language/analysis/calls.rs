//! Holds the arguments of a call against what is called, and works out its result.

use std::collections::HashSet;

use namebound_entity::EntityId;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{Expr, ExprCall};
use ruff_text_size::Ranged;

use super::cursor::Slot;
use super::types::Type;
use super::{Analysis, Failure};
use crate::dotted::{dotted, last_part};
use crate::known::IMPLICIT_CLASS_METHODS;
use crate::language::members::Value;
use crate::language::scope::Use;
use crate::language::signature::{Given, Mismatch, Parameter, ParameterKind, Signature};
use crate::schema::{self, kind, tag};

impl<'a> Analysis<'a> {
    pub(super) fn call(&mut self, call: &'a ExprCall, is_awaited: bool) -> Type {
        let callee = self.value(&call.func, Use::Call);
        let signature = self.signature(&callee);
        let mut positional = &call.arguments.args[..];
        if let Some((Expr::Name(last), earlier)) = positional.split_last()
            && self.is_last(last.range)
        {
            // A draft's last word may be a keyword that its `=` has yet to follow.
            let spelling = self.spelling(&last.id, last.range);
            let takes_it = |it: &Signature| {
                it.has(ParameterKind::Keywords) || it.keywords().any(|it| spelling.fits(it))
            };
            if signature.as_ref().is_none_or(takes_it) {
                self.found.slot = Some(Slot::Bare).filter(|_| !spelling.is_whole);
                positional = earlier;
            }
        }
        let arguments = Vec::from_iter(positional.iter().map(|it| self.value(it, Use::Read)));
        let mut given = HashSet::new();
        for keyword in &call.arguments.keywords {
            match &keyword.value {
                Expr::Lambda(key) if keyword.arg.as_deref() == Some("key") => {
                    self.lambda(key, ordered_item(&callee, &arguments));
                }
                other => self.visit_expr(other),
            }
            if let Some(name) = keyword.arg.as_ref().filter(|it| !given.insert(it.as_str())) {
                self.problem(name.range, format!("the argument `{name}` is given twice"));
            }
        }
        let name = dotted(&call.func).unwrap_or_default();
        if let Some(subject) = positional.first().filter(|_| is_test(last_part(&name))) {
            self.narrow(subject);
        }
        if !self.caught.contains(&Failure::Arguments) && !self.may_be_rebound(&call.func) {
            let is_open = self.cursor.is_some_and(|it| usize::from(call.end()) > it.end);
            let given = Given { positional, keywords: &call.arguments.keywords, is_open };
            match signature {
                Some(signature) => self.check_arguments(call, &callee, &signature, &given),
                None => self.check_callable(call, &callee, &name),
            }
        }
        self.called(callee, &arguments, is_awaited)
    }

    fn check_callable(&mut self, call: &ExprCall, callee: &Type, name: &str) {
        let what = match *callee {
            Type::Standard(it) if !it.is_class => Some("a module".to_owned()),
            Type::Object(it, _) if !it.is_open() => Some(format!("of the class `{}`", it.name())),
            _ => None,
        };
        if let Some(what) = what.filter(|_| !name.is_empty()) {
            self.problem(call.func.range(), format!("`{name}` is {what}, and cannot be called"));
        }
    }

    fn check_arguments(
        &mut self,
        call: &ExprCall,
        callee: &Type,
        signature: &Signature,
        given: &Given,
    ) {
        let Some(mismatch) = signature.mismatch(given) else { return };
        let fits = |it: &Type| self.signature(it).is_none_or(|it| it.mismatch(given).is_none());
        if self.stand_ins(callee).iter().any(fits) {
            return;
        }
        let (name, range) = match &*call.func {
            Expr::Attribute(it) => (it.attr.as_str(), it.attr.range),
            Expr::Name(it) => (it.id.as_str(), it.range),
            other => ("the function", other.range()),
        };
        match mismatch {
            Mismatch::Unknown(keyword) => {
                let message = format!("`{name}` has no parameter `{keyword}`");
                let unused =
                    signature.keywords().filter(|it| call.arguments.find_keyword(it).is_none());
                self.unknown(keyword.range, message, keyword, |_| Vec::from_iter(unused));
            }
            Mismatch::Twice(keyword) => {
                self.problem(keyword.range, format!("the argument `{keyword}` is given twice"));
            }
            Mismatch::Extra(argument, room) => {
                let most = match room {
                    0 => "no positional argument".to_owned(),
                    1 => "at most 1 positional argument".to_owned(),
                    _ => format!("at most {room} positional arguments"),
                };
                self.problem(argument.range(), format!("`{name}` takes {most}"));
            }
            Mismatch::Missing(parameter) => {
                self.problem(
                    range,
                    format!("the call of `{name}` lacks the argument `{parameter}`"),
                );
            }
        }
    }

    /// What may be called in the callee's place: the same of a class under its own, or whatever
    /// some code has set under its name.
    fn stand_ins(&self, callee: &Type) -> Vec<Type> {
        let project = self.project;
        match *callee {
            Type::Subclass(class) => {
                project.heirs(class).iter().map(|&it| Type::Entity(it)).collect()
            }
            Type::Method { function, is_bound, heirs_of } => {
                let name = project.name(function);
                let heirs = heirs_of.into_iter().flat_map(|it| project.heirs(it));
                let classes = heirs.flat_map(|&it| &project.ancestry(it).classes);
                let owner = |&it| if is_bound { Type::Instance(it) } else { Type::Entity(it) };
                let members = classes.filter_map(|it| self.member(&owner(it), name));
                let is_set = project.foreign_attributes().contains(name);
                members.map(|it| it.1).chain(is_set.then_some(Type::Unknown)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What a caller passes, if that is known.
    pub(super) fn signature(&self, callee: &Type) -> Option<Signature> {
        let project = self.project;
        let (function, is_bound) = match *callee {
            Type::Entity(id) if project.is_function(id) => (id, false),
            Type::Method { function, is_bound, .. } => (function, is_bound),
            Type::Entity(id) if project.is(id, kind::CLASS) => return self.constructor(id),
            // A class with no constructor of its own may leave that to the classes under it.
            Type::Subclass(id) => {
                return self.constructor(id).filter(|it| !it.parameters.is_empty());
            }
            _ => return None,
        };
        // A request may change the signature that the catalog has.
        let is_unsure = self.scope.is_some_and(|it| it.targets.contains(&function))
            || [tag::OVERLOAD, tag::ALTERED].iter().any(|it| project.has_tag(function, it))
            || IMPLICIT_CLASS_METHODS.contains(&project.name(function));
        let signature = project.signature(function).filter(|_| !is_unsure)?;
        Some(if is_bound { signature.bound() } else { signature.clone() })
    }

    fn constructor(&self, class: EntityId) -> Option<Signature> {
        let project = self.project;
        let ancestry = project.ancestry(class);
        let members = project.members(class);
        let is_special = |name| members.get(name).and_then(Value::entity).is_some();
        if is_special("__new__")
            || members.ambiguous.contains("__init__")
            || ancestry.standard.iter().any(|it| it.is_enum())
            || ancestry.classes.iter().any(|&it| project.has_tag(it, tag::ALTERED))
        {
            return None;
        }
        let is_named_tuple = ancestry.standard.iter().any(|it| it.name() == "NamedTuple");
        let is_outside = ancestry.has_unknown_base || !ancestry.standard.is_empty();
        for (position, &holder) in ancestry.classes.iter().enumerate() {
            let bases = schema::bases(&project.catalog, holder).count();
            if let Some(function) = project.definition(holder, "__init__") {
                return self.signature(&Type::Method { function, is_bound: true, heirs_of: None });
            } else if project.has_tag(holder, tag::DATACLASS) && !ancestry.has_unknown_base {
                return self.fields(&ancestry.classes[position..]);
            } else if is_named_tuple && position + 1 == ancestry.classes.len() && bases == 1 {
                return self.fields(&[holder]);
            } else if project.has_tag(holder, tag::CUSTOM_INIT)
                || project.has_tag(holder, tag::DATACLASS)
                || schema::attributes(&project.catalog, holder).any(|it| it == "__init__")
                // A base from outside may come before the next class of the project.
                || is_outside && bases > 1
            {
                return None;
            }
        }
        (!is_outside && self.scope.is_none_or(|it| it.header.name != "__init__"))
            .then(Signature::default)
    }

    /// The constructor that a dataclass or a named tuple gets. `classes` come nearest first.
    fn fields(&self, classes: &[EntityId]) -> Option<Signature> {
        let project = self.project;
        let mut signature = Signature::default();
        for &class in classes.iter().rev() {
            if project.has_tag(class, tag::CUSTOM_INIT) {
                return None;
            } else if class != classes[0] && !project.has_tag(class, tag::DATACLASS) {
                continue;
            }
            let mut fields = project.variables(class).to_vec();
            fields.retain(|&id| project.has_tag(id, tag::DECLARED));
            fields.sort_unstable();
            for id in fields {
                let annotation = schema::annotation(&project.catalog, id);
                if annotation.contains("KW_ONLY") || project.has_tag(id, tag::CUSTOM_INIT) {
                    return None;
                } else if annotation.contains("ClassVar") {
                    continue;
                }
                let name = project.name(id);
                // A property of the same name, or a base's value, serves as a default.
                let has_default = project.definition(class, name).is_some()
                    || classes
                        .iter()
                        .filter_map(|&it| project.variable(it, name))
                        .any(|it| project.has_tag(it, tag::ASSIGNED));
                if signature.parameters.iter().all(|it| it.name != name) {
                    let kind = ParameterKind::Plain;
                    let annotation = annotation.into();
                    signature.parameters.push(Parameter {
                        name: name.into(),
                        kind,
                        has_default,
                        annotation,
                    });
                }
            }
        }
        Some(signature)
    }

    /// What a function's annotation says that it gives.
    pub(super) fn result(&self, function: EntityId, this: &Type) -> Type {
        let project = self.project;
        let signature =
            project.signature(function).filter(|_| !project.has_tag(function, tag::OVERLOAD));
        let returns = signature.map_or("", |it| &it.returns);
        project.annotated(project.entity(function).parent, returns, this)
    }

    fn called(&mut self, callee: Type, arguments: &[Type], is_awaited: bool) -> Type {
        let project = self.project;
        let item = arguments.first().map(Type::item).unwrap_or_default();
        let waits = |function| project.has_tag(function, tag::ASYNC) == is_awaited;
        match callee {
            Type::Entity(id) if project.is_function(id) && waits(id) => {
                self.result(id, &Type::Unknown)
            }
            Type::Method { function, heirs_of, .. } if waits(function) => {
                self.result(function, &heirs_of.map_or(Type::Unknown, Type::Instance))
            }
            _ if is_awaited => Type::Unknown,
            Type::Entity(id) | Type::Subclass(id) if project.is(id, kind::CLASS) => {
                project.constructed(id)
            }
            Type::Standard(class) if class.is_class => {
                let is_sequence = ["deque", "frozenset", "list", "set"].contains(&class.name());
                Type::Object(class, if is_sequence { vec![item] } else { Vec::new() })
            }
            // A second argument is a default, which may be of any type.
            Type::Returning(result) if arguments.iter().skip(1).all(|it| *it == Type::None) => {
                *result
            }
            Type::Builtin("super") if arguments.is_empty() => {
                self.block().class.map_or(Type::Unknown, Type::Super)
            }
            Type::Builtin("sorted") => Type::object("builtins.list", vec![item]),
            Type::Builtin("len") => Type::object("builtins.int", Vec::new()),
            Type::Builtin("zip") => {
                Type::iterable(Type::tuple(arguments.iter().map(Type::item).collect()))
            }
            Type::Builtin("reversed") => Type::iterable(item),
            Type::Builtin("enumerate") => Type::iterable(Type::tuple(vec![Type::Unknown, item])),
            Type::Builtin("max" | "min" | "next") if arguments.len() == 1 => item,
            _ => Type::Unknown,
        }
    }
}

/// What the `key` of `sorted`, `max` or `min` is called with.
fn ordered_item(callee: &Type, arguments: &[Type]) -> Type {
    match (callee, arguments) {
        (Type::Builtin("max" | "min" | "sorted"), [items]) => items.item(),
        _ => Type::Unknown,
    }
}

/// Whether a function of this name may show that its first argument has another type.
fn is_test(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    ["is", "has", "assertIs"].iter().any(|it| name.starts_with(it))
        || ["callable", "type"].contains(&name)
        || name.contains("instance")
        || name.contains("subclass")
}
