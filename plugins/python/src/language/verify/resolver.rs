//! Visits a body in the order that Python runs it, and looks up each name as Python would.

use std::collections::{HashMap, HashSet};

use namebound_entity::Mention;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Comprehension, ExceptHandler, Expr, ExprContext, Parameters, Pattern, Stmt, TypeParam,
};
use ruff_text_size::TextRange;

use super::{DEF, References, undefined};
use crate::dotted::dotted;
use crate::known;
use crate::language::Refusal;
use crate::language::members::Value;
use crate::language::scope::{Scope, Use};
use crate::module::names::captured;
use crate::schema::kind;

/// The levels of an expression that are visited, each of which takes stack.
const DEEPEST: usize = 150;

pub(super) fn resolve(scope: &Scope, body: &[Stmt]) -> Result<References, Refusal> {
    let mut resolver = Resolver {
        scope,
        blocks: vec![Block { is_async: scope.header.is_async, ..Block::default() }],
        stored: HashSet::new(),
        assigned: HashSet::new(),
        found: References::default(),
        refusal: None,
        depth: 0,
    };
    resolver.visit_body(body);
    resolver.refusal.map_or(Ok(resolver.found), Err)
}

#[derive(Clone, Copy, Default, PartialEq)]
enum BlockKind {
    #[default]
    Function,
    Class,
    Comprehension,
}

/// One of Python's scopes.
#[derive(Default)]
struct Block<'a> {
    kind: BlockKind,
    is_async: bool,
    loops: usize,
    bound: HashMap<&'a str, Value>,
    /// Names that it has taken from the module. To bind one later would unbind it there.
    borrowed: HashSet<&'a str>,
    /// Names after `global` or `nonlocal`.
    declared: HashSet<&'a str>,
}

struct Resolver<'a> {
    scope: &'a Scope,
    blocks: Vec<Block<'a>>,
    /// The attributes that the body has set on `self`.
    stored: HashSet<&'a str>,
    /// The plain names that it has assigned.
    assigned: HashSet<&'a str>,
    found: References,
    refusal: Option<Refusal>,
    depth: usize,
}

impl<'a> Resolver<'a> {
    fn fail(&mut self, refusal: Refusal) -> Value {
        self.refusal.get_or_insert(refusal);
        Value::Opaque
    }

    fn expect(&mut self, holds: bool, otherwise: &str) {
        if !holds {
            self.fail(Refusal(otherwise.into()));
        }
    }

    /// The innermost block that is no comprehension.
    fn function(&mut self) -> &mut Block<'a> {
        let at = self.blocks.iter().rposition(|it| it.kind != BlockKind::Comprehension);
        &mut self.blocks[at.unwrap_or(0)]
    }

    fn expect_async(&mut self, is_needed: bool) {
        let is_async = self.function().is_async;
        self.expect(is_async || !is_needed, "only an `async def` can wait");
    }

    fn bind(&mut self, name: &'a str, value: Value) {
        let Some(block) = self.blocks.last_mut() else { return };
        block.bound.insert(name, value);
        if block.kind == BlockKind::Function
            && block.borrowed.contains(name)
            && !block.declared.contains(name)
            && self.scope.anywhere.is_none()
        {
            self.fail(Refusal(format!("`{name}` is used before it is bound")));
        }
    }

    fn within(&mut self, block: Block<'a>, visit: impl FnOnce(&mut Self)) {
        self.blocks.push(block);
        visit(self);
        self.blocks.pop();
    }

    fn note(&mut self, value: Value, range: TextRange) -> Value {
        if let Some(entity) = value.entity().filter(|&id| self.scope.is_offered(id)) {
            let bytes =
                usize::from(range.start()) - DEF.len()..usize::from(range.end()) - DEF.len();
            self.found.mentions.push(Mention { entity, bytes });
        }
        value
    }

    fn local(&self, name: &str) -> Option<Value> {
        let mut is_inside_function = false;
        self.blocks.iter().rev().find_map(|block| {
            let is_hidden = block.kind == BlockKind::Class && is_inside_function;
            is_inside_function |= block.kind == BlockKind::Function;
            block.bound.get(name).copied().filter(|_| !is_hidden)
        })
    }

    /// Whether the body has a variable that is named like a function or class of the project.
    fn hides_definition(&self, name: &str) -> bool {
        let scope = self.scope;
        let hidden = || scope.binding(name)?.value.entity();
        self.assigned.contains(name)
            && scope.anywhere.is_none()
            && hidden().is_some_and(|id| !scope.project.is(id, kind::MODULE))
    }

    /// A closure takes a name through every function around it.
    fn borrow(&mut self, name: &'a str) {
        let is_parameter = self.scope.header.parameters.iter().any(|it| it == name);
        for block in &mut self.blocks[usize::from(is_parameter)..] {
            block.borrowed.insert(name);
        }
    }

    fn lacks_datetime(&self, name: &str) -> bool {
        name == "datetime"
            && self.scope.anywhere.is_none()
            && self.local(name).is_none()
            && self.scope.binding(name).is_some_and(|it| it.is_missing)
    }

    /// The class is named like its module, so the member tells which is meant.
    fn import_datetime(&mut self, member: &str) -> Value {
        let mut statements = ["import datetime", "from datetime import datetime"];
        if known::DATETIME_MEMBERS.contains(member) {
            statements.reverse();
        }
        let [meant, other] = statements;
        self.expect(!self.found.imports.contains(other), "`datetime` is both a module and a class");
        self.found.imports.insert(meant.into());
        self.borrow("datetime");
        Value::Opaque
    }

    fn name(&mut self, name: &'a str, used: Use) -> Value {
        let scope = self.scope;
        if let Some(value) = self.local(name) {
            if used == Use::Call && self.hides_definition(name) {
                return self.fail(Refusal(format!("a variable hides the project's `{name}`")));
            }
            return value;
        }
        self.borrow(name);
        self.found.imports.extend(scope.import_at_run_time(name));
        match (scope.binding_for(name, used), &scope.anywhere) {
            (Some(binding), None) if binding.is_missing => {
                self.found.imports.insert(scope.import_for(name, binding.value));
                binding.value
            }
            // With no request, it may be a parameter that is named like a module.
            (Some(binding), _)
                if !binding.is_missing || scope.project.module(None, name).is_some() =>
            {
                binding.value
            }
            (_, Some(names)) if used != Use::Call || names.contains(name) => Value::Opaque,
            _ => self.fail(undefined(name)),
        }
    }

    fn value(&mut self, expression: &'a Expr, used: Use) -> Value {
        if self.depth == DEEPEST {
            return self.fail(Refusal("an expression is nested too deeply".into()));
        }
        self.depth += 1;
        let value = self.evaluate(expression, used);
        self.depth -= 1;
        value
    }

    fn evaluate(&mut self, expression: &'a Expr, used: Use) -> Value {
        match expression {
            Expr::Name(name) if name.ctx == ExprContext::Store && used == Use::Store => {
                self.assigned.insert(&name.id);
                self.bind(&name.id, Value::Opaque);
            }
            Expr::Name(name) => {
                let value = self.name(&name.id, used);
                return self.note(value, name.range);
            }
            Expr::Attribute(attribute) => {
                let name = attribute.attr.as_str();
                let owner = match attribute.value.as_name_expr() {
                    Some(root) if self.lacks_datetime(&root.id) => self.import_datetime(name),
                    _ => self.value(&attribute.value, Use::Dot),
                };
                let is_own = owner == Value::Receiver;
                self.stored.extend((is_own && used == Use::Store).then_some(name));
                let value = match self.scope.member(owner, name, used) {
                    Err(_) if is_own && self.stored.contains(name) => Value::Opaque,
                    other => other.unwrap_or_else(|refusal| self.fail(refusal)),
                };
                self.need_submodule(expression, owner, value);
                return self.note(value, attribute.attr.range);
            }
            Expr::Call(call) => {
                self.value(&call.func, Use::Call);
                self.visit_arguments(&call.arguments);
                let mut given = HashSet::new();
                let mut names = call.arguments.keywords.iter().filter_map(|it| it.arg.as_deref());
                if let Some(name) = names.find(|&name| !given.insert(name)) {
                    self.fail(Refusal(format!("the argument `{name}` is given twice")));
                }
                if call.func.as_name_expr().is_some_and(|name| name.id == "super") {
                    return Value::Super;
                }
            }
            other => self.compound(other),
        }
        Value::Opaque
    }

    /// Importing a package does not load the modules in it.
    fn need_submodule(&mut self, attribute: &Expr, owner: Value, value: Value) {
        let scope = self.scope;
        let project = &self.scope.project;
        let Some(written) = dotted(attribute) else { return };
        let root = written.split('.').next().unwrap_or_default();
        let statement = match (owner.entity(), value.entity()) {
            _ if self.local(root).is_some() => return,
            (Some(package), Some(id)) if project.is(id, kind::MODULE) => {
                let is_bound = project.members(package).bound(project.name(id)).is_some();
                scope.import_to_load(id).filter(|_| !is_bound)
            }
            _ if known::STANDARD_SUBMODULES.contains(written.as_str()) => {
                scope.import_standard(&written)
            }
            _ => None,
        };
        self.found.imports.extend(statement);
    }

    fn compound(&mut self, expression: &'a Expr) {
        match expression {
            Expr::ListComp(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::SetComp(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::Generator(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::DictComp(it) => self.comprehension(&it.generators, it.key.as_deref(), &it.value),
            Expr::Lambda(it) => {
                let block = self.parameters(it.parameters.as_deref(), false);
                self.within(block, |this| this.visit_expr(&it.body));
            }
            Expr::Named(it) => {
                self.visit_expr(&it.value);
                // It binds in the function, even from inside a comprehension.
                let at = self.blocks.iter().rposition(|it| it.kind != BlockKind::Comprehension);
                let inner = self.blocks.split_off(at.unwrap_or(0) + 1);
                self.visit_expr(&it.target);
                self.blocks.extend(inner);
            }
            other => {
                self.expect_async(other.is_await_expr());
                let is_async = self.function().is_async && self.scope.anywhere.is_none();
                self.expect(
                    !is_async || !other.is_yield_from_expr(),
                    "`yield from` in an `async def`",
                );
                visitor::walk_expr(self, other);
            }
        }
    }

    fn comprehension(&mut self, loops: &'a [Comprehension], key: Option<&'a Expr>, item: &'a Expr) {
        self.within(Block { kind: BlockKind::Comprehension, ..Block::default() }, |this| {
            for each in loops {
                this.expect_async(each.is_async);
                this.visit_comprehension(each);
            }
            key.into_iter().chain([item]).for_each(|it| this.visit_expr(it));
        });
    }

    /// Visits the defaults and annotations, and gives the function's block.
    fn parameters(&mut self, parameters: Option<&'a Parameters>, is_async: bool) -> Block<'a> {
        parameters.inspect(|it| self.visit_parameters(it));
        let names = parameters.into_iter().flatten().map(|it| (it.name().as_str(), Value::Opaque));
        Block { is_async, bound: names.collect(), ..Block::default() }
    }

    fn visit_loop(&mut self, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        self.function().loops += 1;
        self.visit_body(body);
        self.function().loops -= 1;
        self.visit_body(otherwise);
    }

    fn declare_nonlocal(&mut self, name: &'a str) {
        let scope = self.scope;
        let is_nested = scope.holder.is_some_and(|id| scope.project.is_function(id));
        let is_parameter = scope.header.parameters.iter().any(|it| it == name);
        let exists = self.blocks.len() > 1 && (is_parameter || self.local(name).is_some());
        self.expect(
            exists || is_nested || scope.anywhere.is_some(),
            "`nonlocal` names no variable",
        );
        self.function().declared.insert(name);
        self.bind(name, Value::Opaque);
    }
}

impl<'a> Visitor<'a> for Resolver<'a> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        let context = match expression {
            Expr::Name(it) => it.ctx,
            Expr::Attribute(it) => it.ctx,
            _ => ExprContext::Load,
        };
        self.value(expression, if context == ExprContext::Store { Use::Store } else { Use::Read });
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(it) => {
                it.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                it.type_params.iter().for_each(|it| self.visit_type_params(it));
                let block = self.parameters(Some(&it.parameters), it.is_async);
                it.returns.iter().for_each(|it| self.visit_expr(it));
                self.bind(&it.name, Value::Opaque);
                self.within(block, |this| this.visit_body(&it.body));
            }
            Stmt::ClassDef(it) => {
                it.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                it.type_params.iter().for_each(|it| self.visit_type_params(it));
                it.arguments.iter().for_each(|it| self.visit_arguments(it));
                self.bind(&it.name, Value::Opaque);
                let block = Block { kind: BlockKind::Class, ..Block::default() };
                self.within(block, |this| this.visit_body(&it.body));
            }
            Stmt::Import(_) | Stmt::ImportFrom(_) => match self.scope.imported(statement) {
                Ok(names) => names.into_iter().for_each(|(name, value)| self.bind(name, value)),
                Err(refusal) => _ = self.fail(refusal),
            },
            Stmt::AugAssign(it) => {
                self.value(&it.target, Use::Read);
                self.visit_expr(&it.value);
                it.target.as_name_expr().inspect(|name| self.bind(&name.id, Value::Opaque));
            }
            Stmt::For(it) => {
                self.expect_async(it.is_async);
                self.visit_expr(&it.iter);
                self.visit_expr(&it.target);
                self.visit_loop(&it.body, &it.orelse);
            }
            Stmt::While(it) => {
                self.visit_expr(&it.test);
                self.visit_loop(&it.body, &it.orelse);
            }
            Stmt::Break(_) | Stmt::Continue(_) => {
                let is_in_loop = self.function().loops > 0;
                self.expect(is_in_loop, "`break` or `continue` stands outside a loop");
            }
            Stmt::Global(it) => {
                self.function().declared.extend(it.names.iter().map(|it| it.as_str()))
            }
            Stmt::Nonlocal(it) => it.names.iter().for_each(|name| self.declare_nonlocal(name)),
            other => {
                self.expect_async(other.as_with_stmt().is_some_and(|it| it.is_async));
                visitor::walk_stmt(self, other);
            }
        }
    }

    fn visit_except_handler(&mut self, ExceptHandler::ExceptHandler(handler): &'a ExceptHandler) {
        handler.type_.iter().for_each(|it| self.visit_expr(it));
        handler.name.iter().for_each(|name| self.bind(name, Value::Opaque));
        self.visit_body(&handler.body);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        visitor::walk_pattern(self, pattern);
        captured(pattern).into_iter().for_each(|name| self.bind(name, Value::Opaque));
    }

    fn visit_type_param(&mut self, parameter: &'a TypeParam) {
        self.bind(parameter.name(), Value::Opaque);
        visitor::walk_type_param(self, parameter);
    }
}
