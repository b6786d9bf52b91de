//! Values that a body uses as something they are not: a method that was never called, a `Session`
//! returned for a `User`, an enum compared with a string.
//!
//! Python runs some such code, so other people's modules are not held to it. A draft is judged as
//! far as its last whole line, since `session` may yet become `session.user`.

use namebound_entity::EntityId;
use ruff_python_ast::{CmpOp, Expr, ExprCall, ExprCompare, Stmt, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use super::Analysis;
use super::cursor::Spelling;
use super::types::Type;
use crate::dotted::last_part;
use crate::language::signature::ParameterKind;
use crate::schema::{self, kind, tag};
use crate::standard::Namespace;

/// The standard classes of one row can stand in for each other.
const KINDRED: [&[&str]; 4] = [
    &["Decimal", "Fraction", "bool", "float", "int"],
    &["date", "datetime"],
    &["Counter", "OrderedDict", "defaultdict", "dict"],
    &["frozenset", "set"],
];

/// The builtins that need a value as their first argument, and those that need one for each item.
const TAKE_VALUES: [&str; 8] = ["abs", "float", "int", "len", "list", "round", "set", "sorted"];
const TAKE_ITEMS: [&str; 5] = ["all", "any", "max", "min", "sum"];

/// What `functools.cache` adds to a function.
const OF_A_CACHE: [&str; 3] = ["cache_clear", "cache_info", "cache_parameters"];

impl Analysis<'_> {
    /// Whether the code is the body that a request asks for.
    pub(super) fn is_strict(&self) -> bool {
        self.scope.is_some() && !self.is_anywhere()
    }

    /// Judges an expression whose parts have been visited.
    pub(super) fn check_expression(&mut self, expression: &Expr) {
        match expression {
            Expr::BinOp(it) => [&it.left, &it.right].into_iter().for_each(|it| self.need_value(it)),
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => self.need_truth(&it.operand),
            Expr::If(it) => self.need_truth(&it.test),
            Expr::Compare(it) => self.check_comparison(it),
            Expr::Call(it) => self.check_call(it),
            Expr::Subscript(it) => {
                self.need_method(&it.value, &["__getitem__"], "indexed");
                match self.type_at(&it.value) {
                    Type::Object(class, _) if ["list", "str"].contains(&class.name()) => {
                        self.need_type(&it.slice, &Type::object("builtins.int", Vec::new()));
                    }
                    mapping if mapping.is_mapping() => self.need_type(&it.slice, &mapping.item()),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// Judges a statement whose parts have been visited.
    pub(super) fn check_statement(&mut self, statement: &Stmt) {
        let Some(scope) = self.scope else { return };
        match statement {
            Stmt::Return(it) if self.blocks.len() == 1 => {
                let returns = &scope.signature.returns;
                let wanted = self.project.annotated(scope.holder, returns, &Type::Unknown);
                it.value.iter().for_each(|value| self.need_type(value, &wanted));
            }
            Stmt::Assign(it) => {
                for target in &it.targets {
                    self.need_type(&it.value, &self.declared_type(target));
                }
            }
            Stmt::AugAssign(it) => self.need_value(&it.value),
            Stmt::If(it) => {
                let others = it.elif_else_clauses.iter().filter_map(|it| it.test.as_ref());
                others.chain([&*it.test]).for_each(|test| self.need_truth(test));
            }
            Stmt::While(it) => self.need_truth(&it.test),
            Stmt::For(it) if !it.is_async => self.need_items(&it.iter),
            _ => {}
        }
    }

    /// Stops an attribute of a function at its first letter, since no later text puts in the call.
    pub(super) fn check_owner(&mut self, owner: &Type, attribute: Spelling, range: TextRange) {
        let Some(message) = self.uncalled(owner).filter(|_| self.is_strict()) else { return };
        let foreign = self.project.foreign_attributes().iter().map(String::as_str);
        let mut names = foreign.chain(self.new_attributes.iter().copied()).chain(OF_A_CACHE);
        if !attribute.text.starts_with('_') && !names.any(|it| attribute.fits(it)) {
            self.problem(range, message);
        }
    }

    fn check_comparison(&mut self, comparison: &ExprCompare) {
        let ([operator], [right]) = (&*comparison.ops, &*comparison.comparators) else { return };
        let left = &*comparison.left;
        let mut other = self.type_at(right);
        match operator {
            CmpOp::In | CmpOp::NotIn => {
                self.need_method(right, &["__contains__", "__getitem__", "__iter__"], "searched");
                other = other.item();
            }
            CmpOp::Eq | CmpOp::NotEq | CmpOp::Is | CmpOp::IsNot => {}
            _ => [left, right].into_iter().for_each(|it| self.need_value(it)),
        }
        let own = self.type_at(left);
        let compares = |it: &Type| matches!(*it, Type::Instance(class) if self.may_define(class, &["__eq__", "__lt__"]));
        let is_apart = self.conflicts(&own, &other) || self.conflicts(&other, &own);
        // Code may well guard against a string where a number is announced.
        let is_defensive = matches!((&own, &other), (Type::Object(..), Type::Object(..)));
        if is_apart && !is_defensive && !compares(&own) && !compares(&other) {
            let [own, other] = [own, other].map(|it| self.describe(&it));
            self.refuse(right, format!("`{own}` is compared with `{other}`"));
        }
    }

    fn check_call(&mut self, call: &ExprCall) {
        let callee = self.type_at(&call.func);
        if let Some(signature) = self.signature(&callee) {
            let function = match callee {
                Type::Method { function: id, .. } | Type::Entity(id) | Type::Subclass(id) => id,
                _ => return,
            };
            // A constructor may be inherited from a module in which names mean something else.
            let is_inherited = self.project.is(function, kind::CLASS)
                && self.project.ancestry(function).classes.len() > 1;
            let arguments = call.arguments.args.iter().take_while(|it| !it.is_starred_expr());
            let by_position = arguments.zip(&signature.parameters);
            let by_name = call.arguments.keywords.iter().filter_map(|keyword| {
                let name = keyword.arg.as_deref()?;
                Some((&keyword.value, signature.parameters.iter().find(|it| it.name == name)?))
            });
            let pairs = by_position.take_while(|it| it.1.is_positional()).chain(by_name);
            for (argument, parameter) in pairs.filter(|_| !is_inherited) {
                if !matches!(parameter.kind, ParameterKind::Rest | ParameterKind::Keywords) {
                    let annotation = &parameter.annotation;
                    let wanted = self.project.annotated(Some(function), annotation, &Type::Unknown);
                    self.need_type(argument, &wanted);
                }
            }
        }
        let Some(first) = call.arguments.args.first() else { return };
        let builtin = match callee {
            Type::Builtin(name) => name,
            Type::Standard(class) => class.name(),
            _ => "",
        };
        if TAKE_VALUES.contains(&builtin) || TAKE_ITEMS.contains(&builtin) {
            self.need_value(first);
        }
        if TAKE_ITEMS.contains(&builtin) {
            self.need_called(first, &self.type_at(first).item());
        }
        if let Expr::Attribute(method) = &*call.func
            && ["add", "append", "discard", "get", "remove"].contains(&method.attr.as_str())
        {
            self.need_type(first, &self.field_type(&method.value).item());
        }
    }

    /// What an annotation says of the field or the item that is assigned to.
    fn declared_type(&self, target: &Expr) -> Type {
        match target {
            Expr::Subscript(it) if !it.slice.is_slice_expr() => {
                self.field_type(&it.value).element()
            }
            Expr::Attribute(it) => {
                let member = self.member(&self.type_at(&it.value), &it.attr);
                let is_declared = |id| self.project.has_tag(id, tag::DECLARED);
                let field = member.filter(|it| it.0.id().is_some_and(is_declared));
                field.map(|it| it.1).unwrap_or_default()
            }
            _ => Type::Unknown,
        }
    }

    /// A local container may be given other items than it started with, so only a field's count.
    fn field_type(&self, container: &Expr) -> Type {
        if container.is_attribute_expr() { self.type_at(container) } else { Type::Unknown }
    }

    fn type_at(&self, expression: &Expr) -> Type {
        match expression {
            Expr::NumberLiteral(_) => Type::object("builtins.int", Vec::new()),
            _ => self.types.get(&expression.range()).cloned().unwrap_or_default(),
        }
    }

    fn refuse(&mut self, expression: &Expr, message: impl Into<String>) {
        let is_final = self.cursor.is_none_or(|it| usize::from(expression.start()) < it.line_start);
        if is_final && self.is_strict() {
            self.problem(expression.range(), message);
        }
    }

    fn need_value(&mut self, expression: &Expr) {
        self.need_called(expression, &self.type_at(expression));
    }

    fn need_called(&mut self, expression: &Expr, found: &Type) {
        if let Some(message) = self.uncalled(found) {
            self.refuse(expression, message);
        }
    }

    /// What to say of a function that stands where its result should.
    fn uncalled(&self, found: &Type) -> Option<String> {
        let (&Type::Method { function, .. } | &Type::Entity(function)) = found else { return None };
        let name = self.project.name(function);
        self.project.is_function(function).then(|| format!("`{name}` is used without a call"))
    }

    fn need_truth(&mut self, test: &Expr) {
        match test {
            Expr::BoolOp(it) => it.values.iter().for_each(|value| self.need_value(value)),
            _ => self.need_value(test),
        }
    }

    /// Judges the parts of a comprehension's loop.
    pub(super) fn check_loop(&mut self, iterable: &Expr, tests: &[Expr]) {
        self.need_items(iterable);
        tests.iter().for_each(|test| self.need_truth(test));
    }

    fn need_items(&mut self, iterable: &Expr) {
        self.need_method(iterable, &["__aiter__", "__getitem__", "__iter__"], "looped over");
    }

    fn need_method(&mut self, expression: &Expr, methods: &[&str], action: &str) {
        let found = self.type_at(expression);
        self.need_called(expression, &found);
        if matches!(found, Type::Instance(class) if !self.may_define(class, methods)) {
            self.refuse(expression, format!("`{}` cannot be {action}", self.describe(&found)));
        }
    }

    fn need_type(&mut self, expression: &Expr, wanted: &Type) {
        let found = self.type_at(expression);
        if self.conflicts(&found, wanted) {
            let [given, wanted] = [&found, wanted].map(|it| self.describe(it));
            let mismatch = format!("`{given}` stands where `{wanted}` is expected");
            self.refuse(expression, self.uncalled(&found).unwrap_or(mismatch));
        }
    }

    /// Whether no value of the one type is of the other.
    fn conflicts(&self, found: &Type, wanted: &Type) -> bool {
        let project = self.project;
        let is_exact = match *wanted {
            Type::Instance(class) => self.is_plain(class),
            Type::Object(class, _) => !class.is_open(),
            _ => false,
        };
        match (found, wanted) {
            (&Type::Instance(class), _) if !self.is_plain(class) => false,
            (&Type::Instance(class), &Type::Instance(other)) => {
                let inherits = |it| project.ancestry(it).classes.contains(&other);
                let mut family = project.heirs(class).iter().copied().chain([class]);
                is_exact && !family.any(inherits)
            }
            (Type::Instance(_), _) => is_exact,
            (Type::Object(class, _), Type::Instance(_)) => is_exact && !class.is_open(),
            (Type::Object(class, items), Type::Object(other, wanted_items)) => {
                let is_alike = found.is_mapping() == wanted.is_mapping()
                    && [class, other].iter().all(|it| it.name() != "tuple");
                let compared = usize::from(is_alike) + usize::from(is_alike && found.is_mapping());
                let mut pairs = items.iter().zip(wanted_items).take(compared);
                is_exact && !class.is_open() && !are_kindred(class, other)
                    || pairs.any(|(found, wanted)| self.conflicts(found, wanted))
            }
            _ => is_exact && self.uncalled(found).is_some(),
        }
    }

    /// Whether only inheritance within the project decides what is an object of this class.
    fn is_plain(&self, class: EntityId) -> bool {
        let project = self.project;
        let ancestry = project.ancestry(class);
        !project.members(class).is_open
            && ancestry.standard.iter().all(|it| it.path == "enum.Enum")
            && schema::bases(&project.catalog, class).all(|it| last_part(it) != "Protocol")
    }

    /// Whether an object of this class may have one of these methods, beyond what every object has.
    fn may_define(&self, class: EntityId, methods: &[&str]) -> bool {
        let project = self.project;
        let defines = |&holder: &EntityId| {
            schema::attributes(&project.catalog, holder).any(|it| methods.contains(&it))
                || methods.iter().any(|it| project.definition(holder, it).is_some())
        };
        let mut family = project.heirs(class).iter().copied().chain([class]);
        family.any(|it| !self.is_plain(it) || project.ancestry(it).classes.iter().any(defines))
    }

    fn describe(&self, found: &Type) -> String {
        match found {
            Type::Instance(class) => self.project.name(*class).into(),
            Type::Object(class, items) if items.is_empty() => class.name().into(),
            Type::Object(class, items) => {
                let items = Vec::from_iter(items.iter().map(|it| self.describe(it)));
                format!("{}[{}]", class.name(), items.join(", "))
            }
            Type::Method { .. } | Type::Entity(_) => "Callable".into(),
            _ => "Any".into(),
        }
    }
}

/// Whether an object of the one class will do for the other. Any will for a `bool`.
fn are_kindred(one: &Namespace, other: &Namespace) -> bool {
    let names = [one.name(), other.name()];
    one == other
        || other.name() == "bool"
        || KINDRED.iter().any(|row| names.iter().all(|it| row.contains(it)))
}
