//! Visits statements in the order that Python runs them.

use namebound_entity::EntityId;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    ExceptHandler, Expr, Identifier, Pattern, Stmt, StmtClassDef, StmtFunctionDef, StmtTry,
    StmtWith, TypeParams,
};
use ruff_text_size::{Ranged, TextRange};

use super::blocks::{Block, BlockKind};
use super::types::Type;
use super::{Analysis, Failure};
use crate::dotted::{dotted, is_receiver, last_part};
use crate::known::IMPLICIT_CLASS_METHODS;
use crate::language::members::Value;
use crate::language::scope::{Scope, Use};
use crate::language::signature::Signature;
use crate::module::annotation;
use crate::module::names::captured;
use crate::schema::{self, kind};

impl<'a> Visitor<'a> for Analysis<'a> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        self.value(expression, Use::Read);
    }

    fn visit_annotation(&mut self, annotation: &'a Expr) {
        let outer = std::mem::replace(&mut self.is_in_annotation, true);
        self.visit_expr(annotation);
        self.is_in_annotation = outer;
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        visitor::walk_pattern(self, pattern);
        captured(pattern).into_iter().for_each(|name| self.bind(name, Type::Unknown));
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.find_targets(statement);
        match statement {
            Stmt::FunctionDef(it) => self.function(it),
            Stmt::ClassDef(it) => self.class(it),
            Stmt::Import(it) => self.import(it),
            Stmt::ImportFrom(it) => self.import_from(it),
            Stmt::Try(it) => self.branch(|this| this.attempt(it)),
            Stmt::With(it) => self.with(it),
            Stmt::Assign(it) => {
                let value = self.value(&it.value, Use::Read);
                self.read_chained(&it.targets);
                it.targets.iter().for_each(|target| self.assign(target, &value));
            }
            Stmt::AnnAssign(it) => {
                it.value.iter().for_each(|value| self.visit_expr(value));
                self.visit_annotation(&it.annotation);
                let spelled = annotation::spell(&it.annotation);
                let value = self.project.annotated(self.place(), &spelled, &Type::Unknown);
                self.assign(&it.target, &value);
            }
            Stmt::AugAssign(it) => {
                self.visit_expr(&it.target);
                self.visit_expr(&it.value);
                it.target.as_name_expr().inspect(|name| self.bind(&name.id, Type::Unknown));
            }
            Stmt::TypeAlias(it) => {
                self.assign(&it.name, &Type::Unknown);
                self.generic(it.type_params.as_deref(), |this| this.visit_annotation(&it.value));
            }
            Stmt::For(it) => {
                self.expect_async(it.is_async, it.target.range());
                let item = self.value(&it.iter, Use::Read).item();
                self.repeat(&it.body, |this| {
                    this.assign(&it.target, &item);
                    this.visit_body(&it.body);
                });
                self.branch(|this| this.visit_body(&it.orelse));
            }
            Stmt::While(it) => {
                self.repeat(&it.body, |this| {
                    this.visit_expr(&it.test);
                    this.visit_body(&it.body);
                });
                self.branch(|this| this.visit_body(&it.orelse));
            }
            Stmt::Break(_) | Stmt::Continue(_) => {
                let is_in_loop = self.block().loops > 0;
                self.expect(
                    is_in_loop,
                    statement.range(),
                    "`break` or `continue` stands outside a loop",
                );
            }
            Stmt::Nonlocal(it) if !self.is_last(it.range) => {
                for name in &it.names {
                    let is_outer = self.scope.is_some_and(Scope::is_nested);
                    let exists = self.share(name) || is_outer || self.is_anywhere();
                    self.expect(exists, name.range, "`nonlocal` names no variable");
                }
            }
            Stmt::Match(it) => {
                self.visit_expr(&it.subject);
                let subjects = it.subject.as_tuple_expr().into_iter().flat_map(|it| &it.elts);
                subjects.chain([&*it.subject]).for_each(|it| self.narrow(it));
                self.branch(|this| it.cases.iter().for_each(|case| this.visit_match_case(case)));
            }
            Stmt::If(_) => self.branch(|this| visitor::walk_stmt(this, statement)),
            _ => visitor::walk_stmt(self, statement),
        }
        self.check_statement(statement);
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn expect_async(&mut self, is_needed: bool, range: TextRange) {
        let is_async = self.blocks.iter().skip(self.home()).any(|it| it.is_async);
        self.expect(is_async || !is_needed, range, "only an `async def` can wait");
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: &Type) {
        let parts = match target {
            Expr::Name(name) => return self.bind(&name.id, value.clone()),
            Expr::Starred(it) => return self.assign(&it.value, &Type::Unknown),
            Expr::Attribute(it) => {
                self.value(&it.value, Use::Dot);
                self.new_attributes.insert(&it.attr);
                return self.narrow(target);
            }
            Expr::Tuple(it) => &it.elts,
            Expr::List(it) => &it.elts,
            other => return self.visit_expr(other),
        };
        let is_alike = matches!(
            value, Type::Object(class, items) if class.name() == "tuple" && items.len() == parts.len()
        );
        for (position, part) in parts.iter().enumerate() {
            self.assign(part, &if is_alike { value.argument(position) } else { Type::Unknown });
        }
    }

    /// The entity of a module's `def` or `class`.
    fn entity_of(&self, name: &Identifier) -> Option<EntityId> {
        let project = self.project;
        let line = self.line_starts.partition_point(|&it| it <= name.start().into()) + 1;
        let line_of = |&id: &EntityId| schema::line(&project.catalog, id);
        let siblings = project.children(self.blocks[self.home()].entity?);
        let position = siblings.binary_search_by_key(&Some(line), line_of).ok()?;
        Some(siblings[position]).filter(|&id| project.name(id) == name.as_str())
    }

    fn define(&mut self, name: &'a str, entity: Option<EntityId>) {
        let is_plain = self.block().kind == BlockKind::Function;
        let value = entity.filter(|_| is_plain).map_or(Value::Opaque, Value::Entity);
        self.bind(name, self.project.type_of(value, &Type::Unknown));
    }

    fn generic(&mut self, parameters: Option<&'a TypeParams>, visit: impl FnOnce(&mut Self)) {
        let Some(parameters) = parameters else { return visit(self) };
        let mut block = Block { kind: BlockKind::Generics, ..Block::default() };
        parameters.iter().for_each(|it| block.add_parameter(it.name(), Type::Unknown));
        self.within(block, |this| {
            this.visit_type_params(parameters);
            visit(this);
        });
    }

    fn function(&mut self, function: &'a StmtFunctionDef) {
        let project = self.project;
        function.decorator_list.iter().for_each(|it| self.visit_decorator(it));
        let entity = self.entity_of(&function.name);
        let holder = self.blocks[self.home()].entity.filter(|&id| project.is(id, kind::CLASS));
        let is_method = self.block().kind == BlockKind::Class;
        let mut block = Block::of(BlockKind::Function, &function.body);
        block.entity = entity;
        block.is_def = true;
        block.is_async = function.is_async;
        block.class = if is_method { holder } else { self.block().class };
        let this = holder.map_or(Type::Unknown, |class| receiver(function, class));
        let signature = Signature::of(function);
        for (position, (it, parameter)) in
            function.parameters.iter().zip(&signature.parameters).enumerate()
        {
            let is_first = position == 0 && parameter.is_positional();
            let value = if is_first && holder.is_some() && parameter.annotation.is_empty() {
                this.clone()
            } else {
                project.parameter_type(self.place(), parameter, &this)
            };
            block.add_parameter(it.name(), value);
        }
        self.generic(function.type_params.as_deref(), |this| {
            this.visit_parameters(&function.parameters);
            function.returns.iter().for_each(|it| this.visit_annotation(it));
        });
        self.define(&function.name, entity);
        let generics = function.type_params.iter().flat_map(|it| it.iter());
        generics.for_each(|it| block.add_parameter(it.name(), Type::Unknown));
        self.within(block, |this| this.visit_body(&function.body));
    }

    fn class(&mut self, class: &'a StmtClassDef) {
        class.decorator_list.iter().for_each(|it| self.visit_decorator(it));
        let entity = self.entity_of(&class.name);
        self.generic(class.type_params.as_deref(), |this| {
            for base in class.bases() {
                // A draft's last word may be the start of `metaclass=`.
                if !(base.is_name_expr() && this.is_last(base.range())) {
                    this.visit_expr(base);
                }
            }
            class.keywords().iter().for_each(|it| this.visit_expr(&it.value));
            let block = Block { entity, ..Block::of(BlockKind::Class, &class.body) };
            this.within(block, |this| this.visit_body(&class.body));
        });
        self.define(&class.name, entity);
    }

    fn attempt(&mut self, statement: &'a StmtTry) {
        let handlers = || statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
        let expected = handlers().flat_map(|it| it.type_.as_deref()).flat_map(failures);
        // A `TypeError` is caught for the sake of odd values, and not of a call that is wrong.
        self.catching(expected.filter(|&it| it != Failure::Arguments).collect(), &statement.body);
        for handler in handlers() {
            let class = handler.type_.as_ref().map(|it| self.value(it, Use::Read));
            let value = match class {
                Some(Type::Entity(id)) if self.project.is(id, kind::CLASS) => Type::Instance(id),
                _ => Type::Unknown,
            };
            if let Some(name) = &handler.name {
                self.block().types.remove(name.as_str());
                self.bind(name, value);
            }
            // What stands in for a failed import may be meant for another version of Python.
            let classes = handler.type_.as_deref().into_iter().flat_map(failures);
            self.catching(classes.filter(|&it| it == Failure::Import).collect(), &handler.body);
        }
        self.visit_body(&statement.orelse);
        self.visit_body(&statement.finalbody);
    }

    fn with(&mut self, statement: &'a StmtWith) {
        let mut expected = Vec::new();
        for item in &statement.items {
            self.expect_async(statement.is_async, item.range);
            self.visit_expr(&item.context_expr);
            item.optional_vars.iter().for_each(|it| self.assign(it, &Type::Unknown));
            // As in `suppress(ImportError)` and `pytest.raises(TypeError)`.
            let arguments = item.context_expr.as_call_expr().map(|it| &it.arguments.args[..]);
            expected.extend(arguments.unwrap_or_default().iter().flat_map(failures));
        }
        self.catching(expected, &statement.body);
    }

    /// A generator may not invent a name by catching its error.
    fn catching(&mut self, expected: Vec<Failure>, body: &'a [Stmt]) {
        let outer = self.caught.len();
        self.caught.extend(expected.into_iter().filter(|_| self.scope.is_none()));
        self.visit_body(body);
        self.caught.truncate(outer);
    }
}

/// The type of a method's first parameter.
fn receiver(method: &StmtFunctionDef, class: EntityId) -> Type {
    let has = |name| {
        let mut decorators = method.decorator_list.iter().filter_map(|it| dotted(&it.expression));
        decorators.any(|it| last_part(&it) == name)
    };
    let first = method.parameters.iter().next().map_or("", |it| it.name().as_str());
    match first {
        _ if has("staticmethod") => Type::Unknown,
        _ if has("classmethod") || IMPLICIT_CLASS_METHODS.contains(&method.name.as_str()) => {
            Type::Subclass(class)
        }
        // Under another name, it may be a helper that the class's own statements call.
        _ if is_receiver(first) => Type::Instance(class),
        _ => Type::Unknown,
    }
}

/// The failures among an exception class or a tuple of them.
fn failures(classes: &Expr) -> impl Iterator<Item = Failure> {
    let classes = classes.as_tuple_expr().map_or(std::slice::from_ref(classes), |it| &it.elts);
    classes.iter().filter_map(|class| match class.as_name_expr()?.id.as_str() {
        "NameError" | "UnboundLocalError" => Some(Failure::Name),
        "AttributeError" => Some(Failure::Attribute),
        "ImportError" | "ModuleNotFoundError" => Some(Failure::Import),
        "TypeError" => Some(Failure::Arguments),
        _ => None,
    })
}
